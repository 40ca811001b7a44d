-- What each subcommand does. The caller's privilege has been checked.

local import = ... ---@type imagemap.Import
local access = import("access") ---@type imagemap.access
local failure = import("failure") ---@type imagemap.failure
local help = import("help") ---@type imagemap.help
local jobs = import("jobs") ---@type imagemap.jobs
local orders = import("orders") ---@type imagemap.orders
local players = import("players") ---@type imagemap.players
local report = import("report") ---@type imagemap.report
local session = import("session") ---@type imagemap.session
local watch = import("watch") ---@type imagemap.watch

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
		orders.give(function(world)
			return world:order(verb, rest, access.caller(caller))
		end)
		return reply
	end
end

function subcommands.unwatch()
	return failure.check(watch.stop(), S("Nothing is being watched.")) --[[@as string]]
end

function subcommands.cancel(caller)
	if not jobs.activity() and watch.activity() then
		return subcommands.unwatch(caller, "")
	end
	jobs.cancel(caller)
	watch.stop()
	return S("Stopping the job...")
end

function subcommands.list()
	return every_map(report.line)
end

function subcommands.info(_, rest)
	local world = session.require_world()
	return (rest == "" and every_map(report.details) or report.details(failure.check(world:map_named(rest))))
		.. "\n" .. report.history(failure.check(world:history()))
end

subcommands["goto"] = function(caller, rest)
	local destination = failure.check(session.require_world():destination(rest))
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
	return failure.check(session.require_world():describe_position(vector.round(player:get_pos())))
end

function subcommands.status()
	local lines = { jobs.activity() or jobs.last_error and S("The last job failed: @1", jobs.last_error) or nil }
	lines[#lines + 1] = watch.activity()
	return #lines > 0 and table.concat(lines, "\n") or S("Nothing is being done.")
end

function subcommands.help(caller)
	if not access.is_privileged(caller) then
		return help.for_guests()
	end
	local folder = session.world and failure.check(session.world:picture_folder())
	return help.in_full(folder or core.get_worldpath() .. DIR_DELIM .. "imagemap")
end

return subcommands
