-- How much of a server step long work may take, given who is online.

---@class imagemap.pace
local pace = {}

local MICROSECONDS_A_STEP = 17000
-- A caller who is alone feels no long step, but gets mapblocks and has Cancel heard only between two of them.
local MICROSECONDS_FOR_THE_CALLER = 250000
-- With nobody online, a job takes whole steps. They grow with the work that it has done, so that a short job can still
-- be followed and cancelled, because the engine idles between any two steps.
local LEAST_ALONE, MOST_ALONE, SHARE_OF_WORK_DONE = 37000, 1000000, 1 / 8
-- Joining takes many steps, in which a player does not yet count as online.
local MICROSECONDS_TO_JOIN = 30e6

---By name: until when a player counts as joining.
---@type table<string, number?>
local joining = {}

core.register_on_prejoinplayer(function(name)
	local now = core.get_us_time()
	for other, last in pairs(joining) do
		joining[other] = last > now and last or nil
	end
	joining[name] = now + MICROSECONDS_TO_JOIN
end)

core.register_on_joinplayer(function(player)
	joining[player:get_player_name()] = nil
end)

---@param caller string?
---@param worked number The microseconds that the work has taken so far.
---@return number microseconds
function pace.share_of_step(caller, worked)
	local online, now = core.get_connected_players(), core.get_us_time()
	for _, last in pairs(joining) do
		if now < last then
			return MICROSECONDS_A_STEP
		end
	end
	if online[1] then
		local is_alone = not online[2] and online[1]:get_player_name() == caller
		return is_alone and MICROSECONDS_FOR_THE_CALLER or MICROSECONDS_A_STEP
	end
	return math.min(math.max(worked * SHARE_OF_WORK_DONE, LEAST_ALONE), MOST_ALONE)
end

return pace
