-- A map that was packed by imagemap. It needs no native code, and no setting.

local MOD_PATH = core.get_modpath(core.get_current_modname())

---@type table<string, any>
local modules = { path = MOD_PATH }

---Runs a module once. Each one gets this function as `...`.
---@type imagemap.Import
local function import(name)
	if modules[name] == nil then
		modules[name] = assert(loadfile(MOD_PATH .. "/" .. name .. ".lua"))(import) or true
	end
	return modules[name]
end

import("chunks")
import("spawn")
import("guide")
