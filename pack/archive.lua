-- Reads the pack's data file, an entry at a time. docs/store.md describes the format.

local import = ... ---@type imagemap.Import
local failure = import("shared/failure") ---@type imagemap.failure

local S = core.get_translator("imagemap")

---@class imagemap.archive
local archive = {}

local PATH = import("path") .. "/map.pack"
local MAGIC, VERSION = "imagemap-pack\0\0", 1
local HEADER, INDEX_ENTRY, LONGEST_ENTRY = 16, 8, 2 ^ 26

---What the stored light holds for.
---@class imagemap.PackedLight
---@field sealevel integer
---@field optics table<integer, string?> By material, as are the lamps.
---@field lamps table<integer, imagemap.Lamp?>

---@class imagemap.Manifest
---@field name string
---@field bounds imagemap.Area Its heights count from the sea's surface, as do all others here.
---@field owned [integer, integer] The lowest and the highest.
---@field arrival imagemap.Pos
---@field yaw number? The way to face there, in degrees.
---@field sealevel integer? Not set for the world's own.
---@field is_decorated boolean
---@field has_sea boolean Whether the sea goes on around it, whatever the setting.
---@field sea [string, integer][] Each material from the top down, with the depth at which it starts.
---@field materials imagemap.Material[]
---@field classes string[]
---@field regions {x: integer, z: integer, side: integer, across: integer, down: integer}
---@field light imagemap.PackedLight
---@field place {trim: number, scale: number, vscale: number, knots: [number, number][]?}?
---@field gazetteer imagemap.StoredNames?
---@field layers imagemap.Layer[]
---@field marks imagemap.Mark[]?
---@field is_lesson boolean
---@field is_world boolean? Whether it is all that its world was made for.

---@param bytes string
---@param start integer
---@return integer
local function number_at(bytes, start)
	local a, b, c, d = bytes:byte(start, start + 3)
	return a + 256 * (b + 256 * (c + 256 * d))
end

---@param number integer
---@return string?
local function read(number)
	local file = assert(io.open(PATH, "rb"))
	local header = file:read(HEADER) or ""
	file:seek("set", HEADER + number * INDEX_ENTRY)
	local index = file:read(INDEX_ENTRY) or ""
	local length = #index == INDEX_ENTRY and number_at(index, 5) or math.huge
	local packed = length <= LONGEST_ENTRY and file:seek("set", number_at(index, 1)) and file:read(length)
	file:close()
	if header:sub(1, -2) == MAGIC and header:byte(-1) > VERSION then
		failure.raise(S("@1 is of a newer format than the Lua beside it. Copy the whole pack again.", PATH))
	end
	local bytes = header == MAGIC .. string.char(VERSION) and packed and #packed == length and core.decompress(packed)
	-- The engine checks the checksum, but takes a stream that ends early for whole.
	return bytes and number_at(bytes, 1) == number and number_at(bytes, 5) == #bytes and bytes:sub(9) or nil
end

---Raises a failure if it is damaged.
---@param number integer
---@return string
function archive.entry(number)
	local ok, bytes = pcall(read, number)
	if not ok and type(bytes) == "table" then
		error(bytes, 0)
	end
	return failure.check(ok and bytes or nil, S("@1 is damaged. Copy or download the pack again.", PATH)) --[[@as string]]
end

---It is stored last, so a file that is cut short has none.
---@return imagemap.Manifest
function archive.manifest()
	return core.parse_json(archive.entry(0))
end

return archive
