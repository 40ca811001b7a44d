-- Who may do what.

local import = ... ---@type imagemap.Import
local failure = import("shared/failure") ---@type imagemap.failure

local S = core.get_translator("imagemap")

---@class imagemap.access
local access = {}

core.register_privilege("imagemap", {
	description = S("Can turn pictures into land, replacing whatever is there"),
	give_to_singleplayer = true,
})

---The server's admin may use the console before having an account.
---@param name string
---@return boolean
function access.is_privileged(name)
	return core.check_player_privs(name, "imagemap") or name ~= "" and name == core.settings:get("name")
end

---@param name string
function access.require_privilege(name)
	if not access.is_privileged(name) then
		failure.raise(S("You don't have permission to run this command (missing privileges: imagemap). "
			.. "Everyone may use where, list and help."))
	end
end

---@param name string
---@return boolean
function access.may_force(name)
	return (core.check_player_privs(name, "protection_bypass"))
end

---@param name string
---@return imagemap.Caller
function access.caller(name)
	local player = core.get_player_by_name(name)
	return {
		name = name,
		here = player and vector.round(player:get_pos()),
		may_force = access.may_force(name),
		language = (core.get_player_information(name) or {}).lang_code,
	}
end

return access
