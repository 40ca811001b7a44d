-- Loads the native library, and then the modules.

local VERSION = "0.1.0"

-- The engine answers this only at the top level of init.lua. It must not leave this file.
local insecure = core.request_insecure_environment()

local MOD_PATH = core.get_modpath("imagemap")
local REINSTALL = "In imagemap's source folder run \"make install\", or unpack a fresh imagemap.zip over "
	.. MOD_PATH .. ", and then restart the server."

---@return string
local function trust_advice()
	local trusted = (core.settings:get("secure.trusted_mods") or ""):trim()
	return "imagemap is not trusted, so it cannot load its library. Stop the game, put this line in "
		.. "minetest.conf (or set \"Trusted mods\" in the settings menu), and start it again:\n"
		.. "secure.trusted_mods = " .. (trusted == "" and "" or trusted .. ",") .. "imagemap"
end

---@param library table
---@return boolean
local function fits_this_mod(library)
	local file = io.open(MOD_PATH .. "/interface.lua", "rb")
	if not file then
		return false
	end
	local interface = file:read("*a")
	file:close()
	return library.version == VERSION and library.interface == interface
end

---@return imagemap.Library? library
---@return string? problem
local function load_library()
	if not insecure then
		return nil, trust_advice()
	end
	if DIR_DELIM ~= "/" then
		return nil, "imagemap's library works only on Linux. Load the map on a Linux server, and join that."
	end
	-- Not from MOD_PATH: an earlier mod could have replaced get_modpath, to have its own library run.
	local folder = insecure.string.match(insecure.debug.getinfo(1, "S").source, "^@(.*)init%.lua$")
	local path = folder .. "libimagemap.so"
	local file = insecure.io.open(path, "rb")
	if not file then
		return nil, "imagemap's library, " .. path .. ", is missing. " .. REINSTALL
	end
	file:close()
	local start, cause = insecure.package.loadlib(path, "luaopen_imagemap")
	local started, library = false, cause --[[@as any]]
	if start then
		started, library = insecure.pcall(start)
	end
	if not started then
		return nil, "imagemap's library cannot be loaded (" .. tostring(library) .. "). It needs Linux, and an "
			.. "engine that shares its Lua, as distributions' packages do. " .. REINSTALL
	end
	if insecure.type(library) ~= "table" or not fits_this_mod(library) then
		return nil, "imagemap's library, " .. path .. ", is from another version of the mod. " .. REINSTALL
	end
	return library
end

---@type table<string, any>
local modules = {}

---@alias imagemap.Import fun(name: string): any

---Runs a module once. Each one gets this function as `...`.
---@type imagemap.Import
local function import(name)
	if modules[name] == nil then
		modules[name] = assert(loadfile(MOD_PATH .. "/" .. name .. ".lua"))(import) or true
	end
	return modules[name]
end

import("session").start(load_library())
import("generation")
import("spawn")
import("command")
imagemap = import("api")
