-- A map that was packed by imagemap. It needs no native code, and no setting.

local MOD_PATH = core.get_modpath(core.get_current_modname())

---@type table<string, any>
local modules = {
	path = MOD_PATH,
	guard_script_path = MOD_PATH .. "/guard_script.lua",
	roles_path = MOD_PATH .. "/roles.list",
}

---Runs a module once. Each one gets this function as `...`. A pack has no folders, so only the last name counts.
---@type imagemap.Import
local function import(path)
	local name = path:match("[^/]*$")
	if modules[name] == nil then
		modules[name] = assert(loadfile(MOD_PATH .. "/" .. name .. ".lua"))(import) or true
	end
	return modules[name]
end

import("chunks")
import("shared/players/spawn")
import("shared/finding/credit")
import("shared/wildlife")
import("clouds")
import("lesson")
import("greeting")
import("guide")
