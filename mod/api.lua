-- The global `imagemap`, for other mods. docs/api.md describes it.

local import = ... ---@type imagemap.Import
local failure = import("failure") ---@type imagemap.failure
local jobs = import("jobs") ---@type imagemap.jobs
local load = import("load") ---@type imagemap.load
local session = import("session") ---@type imagemap.session

---@class imagemap.api
local api = {}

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
	return { busy = jobs.activity() ~= nil, error = jobs.last_error, maps = maps }
end

---A value as it would be typed. A position is rounded to its column.
---@param value any
---@return string
local function as_typed(value)
	if type(value) ~= "table" then
		return tostring(value)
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
	load.start(nil, function(world)
		if type(options) == "string" then
			return world:load_options(file, options)
		end
		local typed = {}
		for key, value in pairs(options or {}) do
			typed[#typed + 1] = { tostring(key), as_typed(value) }
		end
		return world:load_pairs(file, typed)
	end, callback)
end

---@param file string
---@param options table<string, any>|string|nil
---@param callback fun(ok: boolean, message: string)?
---@return boolean accepted
---@return string? refusal
function api.load(file, options, callback)
	return failure.attempt(start, file, options, callback)
end

return api
