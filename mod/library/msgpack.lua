-- MessagePack, as far as the core uses it. The engine has no such thing, and a mod can bring no library.

---@class imagemap.msgpack
local msgpack = {}

local byte, char, floor, sub = string.byte, string.char, math.floor, string.sub

local MAP = {}

---Marks a table that may be empty as a map. Any other empty table is a list.
---@generic T: table
---@param entries T
---@return T
function msgpack.map(entries)
	return setmetatable(entries, MAP)
end

---@param tag integer
---@param number number From 0 to 2^32.
---@return string
local function tagged(tag, number)
	return char(tag, floor(number / 2 ^ 24), floor(number / 2 ^ 16) % 256, floor(number / 256) % 256, number % 256)
end

---@param number number
---@return string
local function double(number)
	local mantissa, exponent = math.frexp(math.abs(number))
	if number ~= number or mantissa == math.huge then
		mantissa, exponent = number ~= number and 0.75 or 0.5, 1025
	elseif exponent < -1021 then
		return "\0"
	end
	local bits = (mantissa * 2 - 1) * 2 ^ 52
	local high = (number < 0 and 2 ^ 31 or 0) + (exponent + 1022) * 2 ^ 20 + floor(bits / 2 ^ 32)
	return tagged(0xcb, high) .. sub(tagged(0, bits % 2 ^ 32), 2)
end

---@param value any
---@param parts string[]
local function write(value, parts)
	local kind = type(value)
	if kind == "string" then
		parts[#parts + 1] = tagged(0xdb, #value)
		parts[#parts + 1] = value
	elseif kind == "number" then
		parts[#parts + 1] = value % 1 == 0 and math.abs(value) < 2 ^ 31 and tagged(0xd2, value % 2 ^ 32) or double(value)
	elseif kind == "boolean" then
		parts[#parts + 1] = value and "\195" or "\194"
	elseif kind ~= "table" then
		error("a " .. kind .. " cannot be sent to the library")
	elseif rawget(value, 1) ~= nil or next(value) == nil and getmetatable(value) ~= MAP then
		parts[#parts + 1] = tagged(0xdd, #value)
		for place = 1, #value do
			write(value[place], parts)
		end
	else
		local header, count = #parts + 1, 0
		parts[header] = ""
		for key, entry in pairs(value) do
			write(key, parts)
			write(entry, parts)
			count = count + 1
		end
		parts[header] = tagged(0xdf, count)
	end
end

---@param value any
---@return string
function msgpack.encode(value)
	local parts = {}
	write(value, parts)
	return table.concat(parts)
end

---@param bytes string
---@param at integer
---@param size integer
---@return integer
local function unsigned(bytes, at, size)
	local number = 0
	for place = at, at + size - 1 do
		number = number * 256 + byte(bytes, place)
	end
	return number
end

---@param bytes string
---@param at integer
---@param size integer
---@return integer
local function signed(bytes, at, size)
	local number = (byte(bytes, at) + 128) % 256 - 128
	for place = at + 1, at + size - 1 do
		number = number * 256 + byte(bytes, place)
	end
	return number
end

---@param bytes string
---@param at integer
---@return number
local function read_double(bytes, at)
	local high, low = unsigned(bytes, at, 4), unsigned(bytes, at + 4, 4)
	local exponent, bits = floor(high / 2 ^ 20) % 2048, high % 2 ^ 20 * 2 ^ 32 + low
	local size = exponent == 2047 and (bits == 0 and math.huge or 0 / 0)
		or exponent == 0 and 0 or math.ldexp(1 + bits / 2 ^ 52, exponent - 1023)
	return high < 2 ^ 31 and size or -size
end

---By tag: what follows it, and the bytes of that number or length.
---@type table<integer, [string, integer]>
local LONG_FORMS = {
	[0xc4] = { "string", 1 }, [0xc5] = { "string", 2 }, [0xc6] = { "string", 4 },
	[0xcc] = { "unsigned", 1 }, [0xcd] = { "unsigned", 2 }, [0xce] = { "unsigned", 4 }, [0xcf] = { "unsigned", 8 },
	[0xd0] = { "signed", 1 }, [0xd1] = { "signed", 2 }, [0xd2] = { "signed", 4 }, [0xd3] = { "signed", 8 },
	[0xd9] = { "string", 1 }, [0xda] = { "string", 2 }, [0xdb] = { "string", 4 },
	[0xdc] = { "list", 2 }, [0xdd] = { "list", 4 }, [0xde] = { "map", 2 }, [0xdf] = { "map", 4 },
}

---@param bytes string
---@param at integer
---@return any value
---@return integer after
local function read(bytes, at)
	local tag = byte(bytes, at)
	local kind, count
	at = at + 1
	if tag < 0x80 or tag >= 0xe0 then
		return tag < 0x80 and tag or tag - 256, at
	elseif tag < 0xc0 then
		kind, count = tag >= 0xa0 and "string" or tag >= 0x90 and "list" or "map", tag % (tag >= 0xa0 and 32 or 16)
	elseif tag == 0xc0 then
		return nil, at
	elseif tag == 0xc2 or tag == 0xc3 then
		return tag == 0xc3, at
	elseif tag == 0xcb then
		return read_double(bytes, at), at + 8
	else
		local form = LONG_FORMS[tag]
		kind, count, at = form[1], (form[1] == "signed" and signed or unsigned)(bytes, at, form[2]), at + form[2]
	end
	if kind == "string" then
		return sub(bytes, at, at + count - 1), at + count
	elseif kind ~= "list" and kind ~= "map" then
		return count, at
	end
	local entries = {}
	for place = 1, count do
		local key = place
		if kind == "map" then
			key, at = read(bytes, at)
		end
		entries[key], at = read(bytes, at)
	end
	return entries, at
end

---@param bytes string
---@return any
function msgpack.decode(bytes)
	return (read(bytes, 1))
end

return msgpack
