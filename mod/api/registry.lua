-- Hands the library the shapes, classes and legends that other mods register.

local import = ... ---@type imagemap.Import
local failure = import("shared/failure") ---@type imagemap.failure
local library = import("library/calls") ---@type imagemap.library
local msgpack = import("library/msgpack") ---@type imagemap.msgpack
local session = import("session") ---@type imagemap.session
local text = import("shared/text") ---@type imagemap.text

---@class imagemap.registry
local registry = {}

---@alias imagemap.Part "shapes"|"classes"|"legends"

---Each may name those before it.
---@type imagemap.Part[]
local PARTS = { "shapes", "classes", "legends" }

---Names can be checked only once all mods have loaded.
---@type table<imagemap.Part, imagemap.Registration[]>
local waiting = { shapes = {}, classes = {}, legends = {} }

---The library reads only in its own folders, so a mod's files are read here, under the engine's rules.
---@param value any
---@param found table<string, string>
local function collect_schematics(value, found)
	if type(value) == "table" then
		for key, entry in pairs(value) do
			collect_schematics(key, found)
			collect_schematics(entry, found)
		end
	elseif type(value) == "string" and value:lower():find("[/\\].*%.mts$") then
		local is_allowed, file = pcall(io.open, value, "rb")
		if is_allowed and file then
			found[value] = file:read("*a")
			file:close()
		end
	end
end

---@type imagemap.Registration[]
local accepted = {}

---@param registration imagemap.Registration
local function submit(registration)
	library.record("registration", registration)
	accepted[#accepted + 1] = registration
end

library.on_restart(function()
	for _, registration in ipairs(accepted) do
		library.record("registration", registration)
	end
end)

---@param part imagemap.Part
---@param name any
---@param definition any
---@param caller debuginfo
local function add(part, name, definition, caller)
	local file, line = caller.source:match("[^@/\\]*[/\\]?[^/\\]*$"), math.max(0, caller.currentline)
	local is_legend = part == "legends"
	local json = type(name) == "string" and type(definition) == "table"
		and core.write_json(is_legend and definition or { [part] = { [name] = definition } })
	if not json then
		failure.raise(("%s, line %d: Give a name, and a table of names, numbers and tables."):format(file, line))
	end
	local files = msgpack.map({})
	collect_schematics(definition, files)
	local registration = { file = file, line = line, name = is_legend and name or nil, json = json, schematics = files }
	if library.is_open then
		submit(registration)
	else
		table.insert(waiting[part], registration)
	end
end

---@param part imagemap.Part
---@return fun(name: string, definition: table): boolean, string?
function registry.register_function(part)
	return function(name, definition)
		local ok, message = failure.attempt(add, part, name, definition, debug.getinfo(2, "Sl") or debug.getinfo(1, "Sl"))
		if not ok then
			text.log("error", message)
		end
		return ok, message and text.plain(message)
	end
end

session.on_open(function()
	for _, part in ipairs(PARTS) do
		for _, registration in ipairs(waiting[part]) do
			failure.logged(submit)(registration)
		end
		waiting[part] = {}
	end
end)

return registry
