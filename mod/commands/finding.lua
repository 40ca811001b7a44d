-- The subcommands by which players find their way: where, goto and map.

local import = ... ---@type imagemap.Import
local credit = import("shared/finding/credit") ---@type imagemap.credit
local failure = import("shared/failure") ---@type imagemap.failure
local gazetteer = import("shared/finding/gazetteer") ---@type imagemap.gazetteer
local layers = import("commands/layers") ---@type imagemap.layers
local library = import("library/calls") ---@type imagemap.library
local players = import("shared/players/players") ---@type imagemap.players
local report = import("jobs/report") ---@type imagemap.report
local search = import("shared/finding/search") ---@type imagemap.search
local session = import("session") ---@type imagemap.session

local S = core.get_translator("imagemap")

---@class imagemap.finding
local finding = {}

---@param caller string
---@return core.Player
local function player_of(caller)
	local player = core.get_player_by_name(caller)
	return failure.check(player, S("Only a player who is in the world is anywhere.")) --[[@as core.Player]]
end

---@param caller string
---@return string
function finding.where(caller)
	local pos = vector.round(player_of(caller):get_pos())
	local facts, named = library.query("describe_position", pos), gazetteer.describe(pos)
	return named and named .. "\n" .. facts or facts
end

---A map's name, and then a latitude and a longitude, go before a street's name.
---@param caller string
---@param rest string
---@return string
function finding.go_to(caller, rest)
	local player = core.get_player_by_name(caller)
	local is_known, destination = failure.attempt(library.query, "destination", rest)
	local feet, reply
	if is_known then
		feet, reply = destination.feet, S("Welcome to @1.", report.line(destination.map)) .. search.namesakes(rest)
	else
		feet, reply = search.find(rest, player and player:get_pos())
	end
	local map = session.maps[#session.maps]
	if not feet then
		local has_names = map and gazetteer.of(map)
		failure.raise(destination .. (has_names and " " .. S("No street or place has that name either.") or ""))
	elseif not player then
		local spot = core.pos_to_string(feet)
		failure.raise(S("Only a player who is in the world can go to a map. Visitors arrive at @1.", spot))
	else
		players.send(caller, feet, is_known and destination.yaw or nil)
	end
	return reply --[[@as string]]
end

---@param caller string
---@return string
function finding.map(caller)
	local player = player_of(caller)
	local map = session.map_around(player:get_pos(), 0) or session.maps[#session.maps]
	failure.check(map, S("This world has no maps yet."))
	layers.show(caller, map)
	return S("This is the map of \"@1\".", map.name)
end

session.on_refresh(function()
	if session.is_running then
		credit.tell()
	end
end)

return finding
