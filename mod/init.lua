-- Loads the native library, and then the modules.

local VERSION = "0.1.0"

-- The engine answers this only at the top level of init.lua. Neither it nor the library may leave this file:
-- an earlier mod can have replaced any global function, and would see whatever that is given.
local insecure = core.request_insecure_environment()

local MOD_PATH = core.get_modpath("imagemap")
local S = core.get_translator("imagemap")
local REINSTALL = S("In imagemap's source folder run \"make install\", or unpack a fresh imagemap.zip over @1, "
	.. "and then restart the server.", MOD_PATH)

---@return string
local function trust_advice()
	local trusted = (core.settings:get("secure.trusted_mods") or ""):trim()
	return S("imagemap is not trusted, so it cannot load its library. Stop the game, put this line in "
		.. "minetest.conf (or set \"Trusted mods\" in the settings menu), and start it again:")
		.. "\nsecure.trusted_mods = " .. (trusted == "" and "" or trusted .. ",") .. "imagemap"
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

---@return imagemap.Gate? gate
---@return string? problem
local function load_library()
	if not insecure then
		return nil, trust_advice()
	end
	if DIR_DELIM ~= "/" then
		return nil, S("imagemap's library works only on Linux.")
	end
	-- Not from MOD_PATH: an earlier mod could have replaced get_modpath, to have its own library run.
	local folder = insecure.string.match(insecure.debug.getinfo(1, "S").source, "^@(.*)init%.lua$")
	local path = folder .. "libimagemap.so"
	local file = insecure.io.open(path, "rb")
	if not file then
		return nil, S("imagemap's library, @1, is missing. @2", path, REINSTALL)
	end
	file:close()
	local start, cause = insecure.package.loadlib(path, "luaopen_imagemap")
	local started, library = false, cause --[[@as any]]
	if start then
		started, library = insecure.pcall(start)
	end
	if not started then
		return nil, S("imagemap's library cannot be loaded (@1). It needs Linux, and an engine that shares its Lua, "
			.. "as distributions' packages do. @2", tostring(library), REINSTALL)
	end
	if insecure.type(library) ~= "table" or not fits_this_mod(library) then
		return nil, S("imagemap's library, @1, is from another version of the mod. @2", path, REINSTALL)
	end
	local get_world_path = core.get_worldpath
	if insecure.debug.getinfo(get_world_path, "S").what ~= "C" then
		return nil, S("Another mod has replaced core.get_worldpath, so imagemap cannot tell where it may write.")
	end
	-- The gate works in this world's folder and no other.
	return library.open(get_world_path(), folder .. "maps")
end

---@type table<string, any>
local modules = { guard_script_path = MOD_PATH .. "/shared/chunks/guard_script.lua" }

---@alias imagemap.Import fun(name: string): any

---Runs a module once. Each one gets this function as `...`.
---@type imagemap.Import
local function import(name)
	if modules[name] == nil then
		modules[name] = assert(loadfile(MOD_PATH .. "/" .. name .. ".lua"))(import) or true
	end
	return modules[name]
end

local gate, problem = load_library()
import("session").start(gate, problem and problem .. "\n" .. S("Without the library, the program imagemap "
	.. "can still make a world or a mod that plays on any system. See @1.", MOD_PATH .. "/docs/packs.md"))
import("land/generation")
import("shared/players/spawn")
import("jobs/bystanders")
import("commands/command")
imagemap = import("api/api")
