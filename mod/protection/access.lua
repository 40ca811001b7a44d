-- The privilege, and what the core is told about whoever gives an order.

local S = core.get_translator("imagemap")

---@class imagemap.access
local access = {}

core.register_privilege("imagemap", {
	description = S("Can turn pictures into land, replacing whatever is there"),
	give_to_singleplayer = true,
})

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
