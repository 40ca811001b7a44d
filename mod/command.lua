-- The chat command and its privilege.

local import = ... ---@type imagemap.Import
local build = import("build") ---@type imagemap.build
local failure = import("failure") ---@type imagemap.failure
local jobs = import("jobs") ---@type imagemap.jobs
local load = import("load") ---@type imagemap.load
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
/imagemap where - the latitude, longitude, elevation and land cover where you stand
/imagemap list - the maps in this world
/imagemap info [NAME] - a map's details
/imagemap goto NAME or LAT,LON - go to a map, or to a place on one
/imagemap build NAME - generate all of a map now
/imagemap status - what is being done]]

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

local NAMES = { "load", "list", "info", "goto", "where", "build", "status", "help" }

---Each returns its reply, or raises a failure.
---@type table<string, fun(caller: string, rest: string): string>
local subcommands = {}

function subcommands.load(caller, rest)
	local player = core.get_player_by_name(caller)
	load.start(caller, function(world)
		return world:load_line(rest, player and vector.round(player:get_pos()))
	end)
	return "Loading the map..."
end

function subcommands.list()
	return every_map(report.line)
end

function subcommands.info(_, rest)
	return rest == "" and every_map(report.details) or report.details(map_named(rest))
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

function subcommands.build(caller, rest)
	local map = map_named(rest)
	build.start(caller, map)
	return "Building " .. report.line(map) .. "..."
end

function subcommands.status()
	return jobs.activity() or jobs.last_error and "The last job failed: " .. jobs.last_error or "Nothing is being done."
end

function subcommands.help()
	return HELP:format(failure.check(session.require_world():picture_folder()))
end

---@param caller string
---@param line string?
---@return string
local function run(caller, line)
	if not session.world and (line or ""):trim():lower() == "help" then
		return session.problem .. "\n" .. HELP:format(core.get_worldpath() .. DIR_DELIM .. "imagemap")
	end
	session.require_world()
	local name, rest = session.library.subcommand(line and line:find("%S") and line or "help", NAMES)
	return subcommands[failure.check(name, rest)](caller, rest)
end

core.register_privilege("imagemap", {
	description = "Can turn pictures into land, replacing whatever is there",
	give_to_singleplayer = true,
})

core.register_chatcommand("imagemap", {
	params = "load <file> [options] | list | info [<name>] | goto <name or lat,lon> | where | build <name> "
		.. "| status | help",
	description = "Turn a picture or a real place into land",
	privs = { imagemap = true },
	func = function(caller, line)
		return failure.attempt(run, caller, line)
	end,
})
