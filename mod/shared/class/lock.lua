-- The lock, which protects the maps from everyone who lacks the privilege.

local import = ... ---@type imagemap.Import
local desk = import("shared/class/desk") ---@type imagemap.desk
local mapgen = import("shared/mapgen") ---@type imagemap.mapgen
local rights = import("shared/class/rights") ---@type imagemap.rights

local S = core.get_translator("imagemap")

---@class imagemap.lock
local lock = {}

-- The space that a map owns, as in rust/model/src/map.rs.
local UNDER_BED, OVER_SEA, OVER_TOP = 32, 256, 64
local MICROSECONDS_BETWEEN_REMINDERS = 5e6

---@return boolean
function lock.is_on()
	return desk.notes.is_locked or desk.notes.is_locked == nil and desk.is_lesson == true
end

---@param pos imagemap.Pos
---@return boolean
local function is_on_a_map(pos)
	local x, y, z = math.round(pos.x), math.round(pos.y), math.round(pos.z)
	for _, session in ipairs(desk.sessions) do
		for _, map in ipairs(session.maps) do
			local min, max = map.bounds.min, map.bounds.max
			if x >= min.x and x <= max.x and z >= min.z and z <= max.z
				and y <= math.max(map.sealevel + OVER_SEA, max.y + OVER_TOP)
				and (y >= min.y - UNDER_BED or mapgen.is_singlenode()) then
				return true
			end
		end
	end
	return false
end

---@param pos imagemap.Pos
---@param name string?
---@return boolean
local function bars(pos, name)
	return lock.is_on() and not desk.is_lock_aside and is_on_a_map(pos) and not rights.is_privileged(name or "")
end

---As `core.is_protected` would answer with no lock.
---@param pos imagemap.Pos
---@param name string
---@return boolean
function lock.is_protected_otherwise(pos, name)
	if not lock.is_on() then
		return core.is_protected(pos, name)
	end
	desk.is_lock_aside = true
	local ok, result = pcall(core.is_protected, pos, name)
	desk.is_lock_aside = false
	if not ok then
		error(result, 0)
	end
	return result
end

---Whether any other mod protects land.
---@return boolean
function lock.has_rivals()
	local check = core.is_protected == desk.lock_check and desk.check_before_lock or core.is_protected
	return not debug.getinfo(check, "S").source:find("builtin[/\\]+game[/\\]+misc%.lua$")
end

---@type table<string, number?>
local reminded = {}

---@param pos imagemap.Pos
---@param name string
local function remind(pos, name)
	local now = core.get_us_time()
	if bars(pos, name) and now > (reminded[name] or -math.huge) + MICROSECONDS_BETWEEN_REMINDERS then
		reminded[name] = now
		core.chat_send_player(name, S("This map is locked, so you cannot dig or build here."))
	end
end

if desk.keeper == core.get_current_modname() then
	local before = core.is_protected ---@type function
	desk.check_before_lock, desk.lock_check = before, function(pos, name, ...)
		return bars(pos, name) or before(pos, name, ...)
	end
	rawset(core, "is_protected", desk.lock_check)
	core.register_on_protection_violation(remind)
end

return lock
