-- Looks after the players who are near while a job changes the land.

local import = ... ---@type imagemap.Import
local blocks = import("shared/blocks") ---@type imagemap.blocks
local failure = import("shared/failure") ---@type imagemap.failure
local footing = import("shared/players/footing") ---@type imagemap.footing
local hover = import("shared/players/hover") ---@type imagemap.hover
local players = import("shared/players/players") ---@type imagemap.players
local session = import("session") ---@type imagemap.session
local status = import("jobs/status") ---@type imagemap.status
local teleport = import("shared/players/teleport") ---@type imagemap.teleport

local S = core.get_translator("imagemap")

---@class imagemap.bystanders
local bystanders = {}

-- Faster than after a jump.
local FALLING = -10
local CHECK_SECONDS, MOST_CHECKS = 0.5, 60

---The players whose ground has changed. It outlives a job that is stopped.
---@type table<string, true>
local disturbed = {}

---Where the running job changes the land, at any height.
---@type imagemap.Area[]
local columns = {}

---@return boolean
local function is_void()
	return session.singlenode and #session.maps == 0 and session.sea_top == -math.huge
end

---@return core.Player[]
local function in_the_columns()
	local found = {}
	for _, player in ipairs(columns[1] and core.get_connected_players() or {}) do
		found[#found + 1] = blocks.touches(columns, { min = player:get_pos(), max = player:get_pos() }) and player or nil
	end
	return found
end

local function shield()
	for _, player in ipairs(in_the_columns()) do
		teleport.shield(player:get_player_name())
		if is_void() then
			hover.start(player)
		end
	end
end

---@param regions imagemap.Area[]
function bystanders.begin(regions)
	columns, hover.is_land_changing = {}, true
	for place, region in ipairs(regions) do
		columns[place] = blocks.columns(blocks.grown(region, 2))
	end
	shield()
end

---@param change imagemap.Change It has just been written.
function bystanders.note(change)
	for _, name in ipairs(change.area and players.within(change.area) or {}) do
		disturbed[name] = true
	end
end

---Call it when a column is done: only then can it be seen where a player's ground is.
function bystanders.steady()
	for name in pairs(disturbed) do
		-- The ground under them is about to go too.
		local move = hover.is_land_changing and is_void() and players.dig_out or players.settle
		move(name, true)
	end
	disturbed = {}
end

---A slow client goes on falling, or sinks into the old land, long after the server has moved its player.
---@param name string
---@param checks integer
local function see_to_rest(name, checks)
	local player = core.get_player_by_name(name)
	if not player or checks == 0 or not teleport.is_shielded(player) then
		return
	end
	local feet = footing.feet_of(player)
	local is_trapped = false
	for _, matter in ipairs({ footing.matter_at(feet), footing.matter_at(vector.offset(feet, 0, 1, 0)) }) do
		is_trapped = is_trapped or matter == "harmful" or matter == "solid"
	end
	if is_trapped then
		players.settle(name, true)
	end
	if is_trapped or player:get_velocity().y < FALLING then
		teleport.shield(name)
	end
	core.after(CHECK_SECONDS, failure.logged(see_to_rest), name, checks - 1)
end

---Also for those who are on their way down to the new land, or have been waiting for some.
function bystanders.finish()
	for _, player in ipairs(in_the_columns()) do
		core.after(CHECK_SECONDS, failure.logged(see_to_rest), player:get_player_name(), MOST_CHECKS)
		disturbed[player:get_player_name()] = player:get_velocity().y < FALLING or disturbed[player:get_player_name()]
	end
	for _, player in ipairs(core.get_connected_players()) do
		disturbed[player:get_player_name()] = hover.has(player:get_player_name()) or disturbed[player:get_player_name()]
	end
	columns, hover.is_land_changing = {}, false
	bystanders.steady()
end

core.register_globalstep(failure.logged(function()
	-- A job whose rollback fails does not get to its end.
	if hover.is_land_changing and not status.job then
		bystanders.finish()
	end
	shield()
end))

---@param player core.Player
local function catch(player)
	if is_void() then
		hover.start(player)
	end
end

core.register_on_respawnplayer(failure.logged(catch))

core.register_on_joinplayer(failure.logged(function(player)
	local name = player:get_player_name()
	catch(player)
	core.after(2, function()
		if hover.has(name) and is_void() and not hover.is_land_changing and core.check_player_privs(name, "imagemap") then
			core.chat_send_player(name, S("This world has no land yet. Type /imagemap to make some."))
		end
	end)
end))

return bystanders
