-- The chat command and its privilege.

local import = ... ---@type imagemap.Import
local failure = import("failure") ---@type imagemap.failure
local jobs = import("jobs") ---@type imagemap.jobs
local orders = import("orders") ---@type imagemap.orders
local players = import("players") ---@type imagemap.players
local report = import("report") ---@type imagemap.report
local session = import("session") ---@type imagemap.session

local HELP = [[
Put your picture, or elevation data, in this folder:
%s
Blue becomes water, bright green grass, and the rest stone. A picture of greys is a heightmap.
/imagemap load FILE [options] - turn a picture into land. Try: /imagemap load map.png
  at=X,Z|here  name=NAME  size=N  height=N  peaks=bright|dark  maxdepth=N  sealevel=Y  rules=paint|heightmap
  cover=PICTURE (dark green is forest, yellow crops, red a town)  decorate=true  seed=N  legend=FILE.json
/imagemap load ELEVATION [cover=FILE] [options] - build a real place
  scale=M  vscale=M  trim=M  bbox=W,S,E,N  around=LAT,LON km=N  streams=KM2  units=feet  crs=EPSG:N
  legend=nlcd|nlcd1992|worldcover|corine|FILE.json  decorate=false  seed=N
  interpolation=cubic|bilinear|nearest|idw  nodata=N  sea=false
/imagemap undo, /imagemap redo - take back the last change, or make it again
/imagemap remove NAME - take a map away
  These and load take check=true, to only look, and force=true, to ignore protection.
/imagemap cancel - stop the job that is running, and roll it back
/imagemap info [NAME] - a map's details, and the history
/imagemap goto NAME or LAT,LON - go to a map, or to a place on one
/imagemap build NAME - generate all of a map now
/imagemap status - what is being done
]]

local HELP_FOR_EVERYONE = [[
/imagemap where - the latitude, longitude, elevation and land cover where you stand
/imagemap list - the maps in this world]]

---@param name string
---@return imagemap.Map
local function map_named(name)
	return failure.check(session.require_world():map_named(name))
end

---@param describe fun(map: imagemap.Map): string
---@return string
local function every_map(describe)
	local lines = {}
	for place, map in ipairs(session.maps) do
		lines[place] = describe(map)
	end
	return #lines > 0 and table.concat(lines, "\n") or "This world has no maps yet. Try: /imagemap load map.png"
end

local NAMES = { "load", "undo", "redo", "remove", "cancel", "list", "info", "goto", "where", "build", "status", "help" }
local FOR_EVERYONE = { where = true, list = true, help = true }

---The server's admin may use the console before having an account.
---@param caller string
---@return boolean
local function is_privileged(caller)
	return core.check_player_privs(caller, "imagemap") or caller ~= "" and caller == core.settings:get("name")
end

---Each returns its reply, or raises a failure.
---@type table<string, fun(caller: string, rest: string): string>
local subcommands = {}

for verb, reply in pairs({
	load = "Loading the map...",
	undo = "Undoing...",
	redo = "Redoing...",
	remove = "Removing the map...",
	build = "Building the map...",
}) do
	subcommands[verb] = function(caller, rest)
		local player = core.get_player_by_name(caller)
		orders.give(function(world)
			return world:order(verb, rest, {
				name = caller,
				here = player and vector.round(player:get_pos()),
				may_force = core.check_player_privs(caller, "protection_bypass"),
			})
		end)
		return reply
	end
end

function subcommands.cancel(caller)
	jobs.cancel(caller)
	return "Stopping the job..."
end

function subcommands.list()
	return every_map(report.line)
end

function subcommands.info(_, rest)
	return (rest == "" and every_map(report.details) or report.details(map_named(rest)))
		.. "\n" .. report.history(failure.check(session.require_world():history()))
end

subcommands["goto"] = function(caller, rest)
	local destination = failure.check(session.require_world():destination(rest))
	if not core.get_player_by_name(caller) then
		failure.raise("Only a player who is in the world can go to a map. Visitors arrive at "
			.. core.pos_to_string(destination.feet) .. ".")
	end
	players.send(caller, destination.feet)
	return "Welcome to " .. report.line(destination.map) .. "."
end

function subcommands.where(caller)
	local player = failure.check(core.get_player_by_name(caller), "Only a player who is in the world is anywhere.")
	---@cast player core.Player
	return failure.check(session.require_world():describe_position(vector.round(player:get_pos())))
end

function subcommands.status()
	return jobs.activity() or jobs.last_error and "The last job failed: " .. jobs.last_error or "Nothing is being done."
end

function subcommands.help(caller)
	if not is_privileged(caller) then
		return HELP_FOR_EVERYONE .. "\nTo load maps, you need the privilege imagemap."
	end
	local folder = session.world and failure.check(session.world:picture_folder())
	return HELP:format(folder or core.get_worldpath() .. DIR_DELIM .. "imagemap") .. HELP_FOR_EVERYONE
end

---@param caller string
---@param line string?
---@return string
local function run(caller, line)
	if not session.world and (line or ""):trim():lower() == "help" then
		return session.problem .. "\n" .. subcommands.help(caller, "")
	end
	session.require_world()
	local name, rest = session.library.subcommand(line and line:find("%S") and line or "help", NAMES)
	if not FOR_EVERYONE[failure.check(name, rest)] and not is_privileged(caller) then
		failure.raise("You don't have permission to run this command (missing privileges: imagemap). "
			.. "Everyone may use where, list and help.")
	end
	return subcommands[name](caller, rest)
end

core.register_privilege("imagemap", {
	description = "Can turn pictures into land, replacing whatever is there",
	give_to_singleplayer = true,
})

core.register_chatcommand("imagemap", {
	params = "load <file> [options] | undo | redo | remove <name> | cancel | list | info [<name>] "
		.. "| goto <name or lat,lon> | where | build <name> | status | help",
	description = "Turn a picture or a real place into land",
	func = function(caller, line)
		return failure.attempt(run, caller, line)
	end,
})
