-- The subcommands for the lock and the marks, which are the same in the mod and in packs.

local import = ... ---@type imagemap.Import
local desk = import("shared/class/desk") ---@type imagemap.desk
local failure = import("shared/failure") ---@type imagemap.failure
local footing = import("shared/players/footing") ---@type imagemap.footing
local lock = import("shared/class/lock") ---@type imagemap.lock
local marks = import("shared/class/marks") ---@type imagemap.marks
local rights = import("shared/class/rights") ---@type imagemap.rights
local text = import("shared/text") ---@type imagemap.text

local S = core.get_translator("imagemap")

import("shared/class/waypoints")

---Each checks the privilege itself, and returns its reply or raises a failure.
---@alias imagemap.class_commands table<string, fun(caller: string, rest: string): string>

---@type imagemap.class_commands
local commands = {}

---@param caller string
---@param rest string
---@param is_locked boolean
local function set_lock(caller, rest, is_locked)
	rights.require_privilege(caller)
	if rest ~= "" then
		failure.raise(S("The lock is for all the maps at once, so lock and unlock take nothing more."))
	end
	local was_locked = lock.is_on()
	desk.change({ is_locked = is_locked })
	if was_locked ~= is_locked then
		text.log("action", caller .. (is_locked and " locks" or " unlocks") .. " the maps.")
	end
end

function commands.lock(caller, rest)
	set_lock(caller, rest, true)
	return S("The maps are locked. Only players with the privilege imagemap can dig or build on them.")
end

function commands.unlock(caller, rest)
	set_lock(caller, rest, false)
	return S("The maps are unlocked. Everyone can dig and build on them.")
end

function commands.mark(caller, rest)
	rights.require_privilege(caller)
	local player = core.get_player_by_name(caller)
	failure.check(player, S("A mark is for the spot where you stand, so it needs a player in the game."))
	local mark = marks.add(rest, footing.feet_of(player --[[@as core.Player]]))
	return S("Everyone now sees the mark \"@1\".", marks.label(mark, #marks.all()))
end

function commands.marks()
	local lines = {}
	for number, mark in ipairs(marks.all()) do
		lines[number] = ("%d. %s %s"):format(number, mark.text, core.pos_to_string(mark.feet))
	end
	return lines[1] and table.concat(lines, "\n") or S("There are no marks. /imagemap mark TEXT makes one.")
end

function commands.unmark(caller, rest)
	rights.require_privilege(caller)
	local all, wanted = marks.all(), rest:gsub('^"(.*)"$', "%1"):lower()
	local named = { all[tonumber(rest:match("^(%d+)%.?$"))] }
	for _, mark in ipairs(named[1] and {} or all) do
		named[#named + 1] = mark.text:lower() == wanted and mark or nil
	end
	if rest:lower() == "all" and not named[1] then
		marks.remove(all)
		return S("All the marks are removed.")
	elseif #named ~= 1 then
		failure.raise(S("Give the number of one mark, or all. /imagemap marks lists them."))
	end
	marks.remove(named)
	return S("Removed the mark \"@1\".", named[1].text)
end

return commands
