-- The global `imagemap`, for other mods. docs/api.md describes it.

local import = ... ---@type imagemap.Import
local failure = import("shared/failure") ---@type imagemap.failure
local library = import("library/calls") ---@type imagemap.library
local orders = import("jobs/orders") ---@type imagemap.orders
local registry = import("api/registry") ---@type imagemap.registry
local session = import("session") ---@type imagemap.session
local status = import("jobs/status") ---@type imagemap.status
local text = import("shared/text") ---@type imagemap.text

---@class imagemap.api
local api = {
	register_shape = registry.register_function("shapes"),
	register_class = registry.register_function("classes"),
	register_legend = registry.register_function("legends"),
}

---@class imagemap.Status
---@field busy boolean
---@field error string?
---@field maps {name: string, minp: imagemap.Pos, maxp: imagemap.Pos}[]

---@return imagemap.Status
function api.status()
	local maps = {}
	for place, map in ipairs(session.maps) do
		maps[place] = { name = map.name, minp = vector.copy(map.bounds.min), maxp = vector.copy(map.bounds.max) }
	end
	return { busy = status.job ~= nil, error = status.last_error and text.plain(status.last_error), maps = maps }
end

---A value as it would be typed. A position is rounded to its column.
---@param key any
---@param value any
---@return string
local function as_typed(key, value)
	if type(value) ~= "table" then
		return tostring(value)
	elseif key ~= "at" then
		return table.concat(value.lat and { value.lat, value.lon } or value, ";")
	end
	local x, z = value.x or value[1], value.z or not value[3] and value[2]
	if type(x) ~= "number" or type(z) ~= "number" then
		return "a table without x and z"
	end
	return ("%.0f,%.0f"):format(math.round(x), math.round(z))
end

---@param file any
---@param options any
---@param callback any
local function start(file, options, callback)
	local has_options = options == nil or type(options) == "table" or type(options) == "string"
	if type(file) ~= "string" or not has_options or (callback ~= nil and type(callback) ~= "function") then
		failure.raise("imagemap.load takes a file's name, a table of options or nil, and a function or nil.")
	end
	local typed = {}
	for key, value in pairs(type(options) == "table" and options or {}) do
		typed[#typed + 1] = { tostring(key), as_typed(key, value) }
	end
	-- A mod can write anywhere by itself, so it may force.
	local is_line = type(options) == "string"
	local order = { file = file, options = is_line and options or typed, caller = { may_force = true } }
	orders.give(is_line and "load_line" or "load", order, callback and function(ok, message)
		callback(ok, text.plain(message))
	end)
end

---@param file string
---@param options table<string, any>|string|nil
---@param callback fun(ok: boolean, message: string)?
---@return boolean accepted
---@return string? refusal
function api.load(file, options, callback)
	local ok, refusal = failure.attempt(start, file, options, callback)
	return ok, refusal and text.plain(refusal)
end

---@param ... any
---@return boolean
local function are_coordinates(...)
	for place = 1, select("#", ...) do
		local value = select(place, ...)
		if type(value) ~= "number" or value ~= value or math.abs(value) > 1e9 then
			return false
		end
	end
	return true
end

---@param question imagemap.Question
---@param details table
---@return any answer Nothing if the library cannot say.
local function ask(question, details)
	local ok, answer = pcall(library.query, question, details)
	return ok and answer or nil
end

---@param pos imagemap.Pos
---@param name string?
---@return number? latitude
---@return number? longitude
function api.to_latlon(pos, name)
	if type(pos) == "table" and are_coordinates(pos.x, pos.z) then
		local node = { x = math.round(pos.x), y = 0, z = math.round(pos.z) }
		local point = ask("to_latlon", { node = node, name = name and tostring(name) })
		return point and point.lat, point and point.lon
	end
	return nil
end

---@param lat number
---@param lon number
---@param name string?
---@return imagemap.Pos?
function api.from_latlon(lat, lon, name)
	local ground = are_coordinates(lat, lon)
		and ask("ground_at", { point = { lat = lat, lon = lon }, name = name and tostring(name) })
	return ground and vector.copy(ground) or nil
end

return api
