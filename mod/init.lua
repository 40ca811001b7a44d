-- Connects to the core, through the native library or the program, and then loads the modules.

local VERSION = "0.1.0"

-- The engine answers this only at the top level of init.lua. Only library/program.lua may be given it:
-- an earlier mod can have replaced any global function, and would see whatever that is given.
local insecure = core.request_insecure_environment() --[[@as table]]

local IS_WINDOWS = insecure and insecure.string.sub(insecure.package.config, 1, 1) == "\\"
local PROGRAM = IS_WINDOWS and "imagemap.exe" or "imagemap"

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

---@param version any
---@param interface any
---@return boolean
local function fits_this_mod(version, interface)
	local file = io.open(MOD_PATH .. "/interface.lua", "rb")
	if not file then
		return false
	end
	local own = file:read("*a")
	file:close()
	return version == VERSION and interface == own
end

---@param path string
---@return boolean
local function exists(path)
	local file = insecure.io.open(path, "rb")
	return file ~= nil and insecure.io.close(file)
end

---@param folder string
---@param world string
---@return imagemap.Gate? gate
---@return string? problem
local function through_library(folder, world)
	local path = folder .. "libimagemap.so"
	if not exists(path) then
		return nil, S("imagemap's library, @1, is missing. @2", path, REINSTALL)
	end
	local start, cause = insecure.package.loadlib(path, "luaopen_imagemap")
	local started, library = false, cause --[[@as any]]
	if start then
		started, library = insecure.pcall(start)
	end
	if not started then
		return nil, S("imagemap's library cannot be loaded (@1). It needs Linux, and an engine that shares its Lua, "
			.. "as distributions' packages do. @2", tostring(library), REINSTALL)
	end
	if insecure.type(library) ~= "table" or not fits_this_mod(library.version, library.interface) then
		return nil, S("imagemap's library, @1, is from another version of the mod. @2", path, REINSTALL)
	end
	return library.open(world, folder .. "maps")
end

---@param folder string
---@param world string
---@return imagemap.Gate? gate
---@return string? problem
local function through_program(folder, world)
	local path, advice = folder .. PROGRAM, S("Run \"imagemap install\" again, and then restart the server.")
	if not exists(path) then
		return nil, S("imagemap's program, @1, is missing. @2", path, advice)
	end
	local start = insecure.loadfile(folder .. "library/program.lua")(insecure, IS_WINDOWS)
	local gate, problem = start(path, world, folder .. "maps", fits_this_mod)
	if problem == "other version" then
		return nil, S("imagemap's program, @1, is from another version of the mod. @2", path, advice)
	elseif problem == "replaced" then
		return nil, S("Another mod has replaced the methods of files, so imagemap cannot call its program in private.")
	end
	return gate, problem and S("imagemap's program, @1, cannot be started. @2", path, advice)
end

---The gate works in this world's folder and no other.
---@return imagemap.Gate? gate
---@return string? problem
local function connect()
	local route, get_world_path = (core.settings:get("imagemap_route") or "auto"):trim():lower(), core.get_worldpath
	if not insecure then
		return nil, trust_advice()
	elseif route ~= "auto" and route ~= "library" and route ~= "program" then
		return nil, S("imagemap_route must be auto, library or program, not \"@1\".", route)
	end
	-- Being C is not enough: coroutine.wrap makes that of any function, and keeps it in an upvalue.
	local about = insecure.debug.getinfo(get_world_path, "Su")
	if about.what ~= "C" or about.nups > 0 then
		return nil, S("Another mod has replaced core.get_worldpath, so imagemap cannot tell where it may write.")
	end
	-- Not from MOD_PATH: an earlier mod could have replaced get_modpath, to have its own code run.
	local folder = insecure.string.match(insecure.debug.getinfo(1, "S").source, "^@(.*)init%.lua$")
	if route ~= "program" then
		local gate, problem = through_library(folder, get_world_path())
		if gate or route == "library" or not exists(folder .. PROGRAM) then
			return gate, problem
		end
	end
	return through_program(folder, get_world_path())
end

---@type table<string, any>
local modules = {
	guard_script_path = MOD_PATH .. "/shared/chunks/guard_script.lua",
	roles_path = MOD_PATH .. "/shared/placing/roles.list",
}

---@alias imagemap.Import fun(name: string): any

---Runs a module once. Each one gets this function as `...`.
---@type imagemap.Import
local function import(name)
	if modules[name] == nil then
		modules[name] = assert(loadfile(MOD_PATH .. "/" .. name .. ".lua"))(import) or true
	end
	return modules[name]
end

local gate, problem = connect()
import("session").start(gate, problem and problem .. "\n" .. S("Without the mod, the program imagemap "
	.. "can still make a world or a mod that plays on any system. See @1.", MOD_PATH .. "/docs/packs.md"))
import("land/generation")
import("shared/players/spawn")
import("shared/wildlife")
import("jobs/bystanders")
import("commands/command")
imagemap = import("api/api")
