-- Who has the privilege, and who may use goto.

local import = ... ---@type imagemap.Import
local desk = import("shared/class/desk") ---@type imagemap.desk
local failure = import("shared/failure") ---@type imagemap.failure

local S = core.get_translator("imagemap")

---@class imagemap.rights
local rights = {}

---The server's admin may use the console before having an account.
---@param name string
---@return boolean
function rights.is_privileged(name)
	return name ~= "" and (core.check_player_privs(name, "imagemap") or name == core.settings:get("name"))
end

---@param name string
function rights.require_privilege(name)
	if not rights.is_privileged(name) then
		failure.raise(S("You don't have permission to run this command (missing privileges: imagemap). "
			.. "Everyone may use where, map, marks, list and help."))
	end
end

---@param name string
---@return boolean
function rights.may_travel(name)
	return desk.is_lesson or core.settings:get_bool("imagemap_goto_for_all", false) or rights.is_privileged(name)
end

return rights
