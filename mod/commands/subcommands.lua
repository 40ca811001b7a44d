-- What each subcommand does. The caller's privilege has been checked.

local import = ... ---@type imagemap.Import
local access = import("protection/access") ---@type imagemap.access
local failure = import("shared/failure") ---@type imagemap.failure
local help = import("commands/help") ---@type imagemap.help
local library = import("library/calls") ---@type imagemap.library
local orders = import("jobs/orders") ---@type imagemap.orders
local players = import("shared/players/players") ---@type imagemap.players
local report = import("jobs/report") ---@type imagemap.report
local session = import("session") ---@type imagemap.session
local status = import("jobs/status") ---@type imagemap.status

local S = core.get_translator("imagemap")

---Each returns its reply, or raises a failure.
---@alias imagemap.subcommands table<string, fun(caller: string, rest: string): string>

---@type imagemap.subcommands
local subcommands = {}

---@param describe fun(map: imagemap.Map): string
---@return string
local function every_map(describe)
	local lines = {}
	for place, map in ipairs(session.maps) do
		lines[place] = describe(map)
	end
	return #lines > 0 and table.concat(lines, "\n") or S("This world has no maps yet. Try: /imagemap load map.png")
end

for verb, reply in pairs({
	load = S("Loading the map..."),
	watch = S("Loading the map..."),
	fetch = S("Fetching the place..."),
	undo = S("Undoing..."),
	redo = S("Redoing..."),
	remove = S("Removing the map..."),
	pack = S("Packing the map..."),
	build = S("Building the map..."),
}) do
	subcommands[verb] = function(caller, rest)
		orders.give("line", { verb = verb, line = rest, caller = access.caller(caller) })
		return reply
	end
end

function subcommands.unwatch()
	return orders.give("unwatch") --[[@as string]]
end

function subcommands.cancel(caller)
	return orders.give("cancel", caller) --[[@as string]]
end

function subcommands.list()
	return every_map(report.line)
end

function subcommands.info(_, rest)
	return (rest == "" and every_map(report.details) or report.details(library.query("map_named", rest)))
		.. "\n" .. report.history(library.query("history"))
end

subcommands["goto"] = function(caller, rest)
	local destination = library.query("destination", rest)
	if not core.get_player_by_name(caller) then
		failure.raise(S("Only a player who is in the world can go to a map. Visitors arrive at @1.",
			core.pos_to_string(destination.feet)))
	end
	players.send(caller, destination.feet)
	return S("Welcome to @1.", report.line(destination.map))
end

function subcommands.where(caller)
	local player = failure.check(core.get_player_by_name(caller), S("Only a player who is in the world is anywhere."))
	---@cast player core.Player
	return library.query("describe_position", vector.round(player:get_pos()))
end

subcommands.status = status.describe

function subcommands.help(caller)
	if not access.is_privileged(caller) then
		return help.for_guests()
	end
	return help.in_full(session.picture_folder)
end

return subcommands
