-- Opens and closes the world, and keeps its list of maps at hand.

local import = ... ---@type imagemap.Import
local brushes = import("shared/placing/brushes") ---@type imagemap.brushes
local failure = import("shared/failure") ---@type imagemap.failure
local library = import("library/calls") ---@type imagemap.library
local mapgen = import("shared/mapgen") ---@type imagemap.mapgen
local msgpack = import("library/msgpack") ---@type imagemap.msgpack
local natures = import("land/natures") ---@type imagemap.natures
local nodes = import("shared/placing/nodes") ---@type imagemap.nodes
local origins = import("land/origins") ---@type imagemap.origins
local text = import("shared/text") ---@type imagemap.text

local WORLD_PATH = core.get_worldpath()

---@class imagemap.session
---@field picture_folder string Where users put their files.
---@field is_running boolean? Set from the first server step.
---@field singlenode boolean
---@field starts_on_map boolean? Whether players start on a map under any mapgen, as they do with a pack.
---@field sea_top number Y of the surface of the sea around the maps.
---@field maps imagemap.Map[]
local session = {
	picture_folder = WORLD_PATH .. DIR_DELIM .. "imagemap",
	singlenode = false,
	sea_top = -math.huge,
	maps = {},
}

local VOUCH_SECONDS = 2
local HISTORY_STEPS, MOST_HISTORY_STEPS = 10, 1000
local EMPTY_MAP_BYTES = 12288

---@type fun()[], fun()[], fun()[]
local on_open, on_refresh, on_close = {}, {}, {}

---Nothing while the world is not open.
---@return integer?
function session.finished_revision()
	return library.is_open and library.query("finished_revision") or nil
end

local function sweep()
	if library.is_open and not library.record("sweep") then
		core.after(0, failure.logged(sweep))
	end
end

---The journal stays until the engine is sure to have saved.
---@param revision integer
function session.retire_when_saved(revision)
	core.after(mapgen.seconds_until_saved(), failure.logged(function()
		library.record("retire", revision)
		sweep()
	end))
end

function session.refresh_maps()
	session.maps = library.query("maps")
	for _, callback in ipairs(on_refresh) do
		callback()
	end
end

---The latest map whose footprint, grown by `margin`, holds a position.
---@param pos imagemap.Pos
---@param margin number
---@return imagemap.Map?
function session.map_around(pos, margin)
	for index = #session.maps, 1, -1 do
		local min, max = session.maps[index].bounds.min, session.maps[index].bounds.max
		if pos.x >= min.x - margin and pos.x <= max.x + margin
			and pos.z >= min.z - margin and pos.z <= max.z + margin then
			return session.maps[index]
		end
	end
end

---@param map imagemap.Map
---@return imagemap.StoredNames?
function session.gazetteer(map)
	return map.place and library.is_open and library.query("gazetteer", map.name) or nil
end

---Logs the damage that the library has come across, and tells whoever can repair it.
function session.report_warnings()
	for _, warning in ipairs(library.query("warnings")) do
		text.log("error", warning)
		for _, player in ipairs(session.is_running and core.get_connected_players() or {}) do
			if core.check_player_privs(player, "imagemap") then
				core.chat_send_player(player:get_player_name(), warning)
			end
		end
	end
end

---@param callback fun()
function session.on_open(callback)
	on_open[#on_open + 1] = callback
end

---Whenever the list of maps may have changed, also before `on_open`.
---@param callback fun()
function session.on_refresh(callback)
	on_refresh[#on_refresh + 1] = callback
end

---@param callback fun()
function session.on_close(callback)
	on_close[#on_close + 1] = callback
end

---@return integer?
local function saved_game_time()
	local file = io.open(WORLD_PATH .. "/env_meta.txt")
	if not file then
		return nil
	end
	local contents = file:read("*a")
	file:close()
	return tonumber(contents:match("game_time = (%d+)"))
end

---Current engines make an empty map.sqlite before mods load.
---@return boolean
local function is_new_world()
	local names, file = core.get_dir_list(WORLD_PATH), io.open(WORLD_PATH .. "/map.sqlite", "rb")
	local bytes = file and file:seek("end") or 0
	if file then
		file:close()
	end
	return bytes <= EMPTY_MAP_BYTES and table.indexof(names, "env_meta.txt") < 0 and table.indexof(names, "map.db") < 0
end

---@return integer
local function history_steps()
	local typed = core.settings:get("imagemap_history_steps") or tostring(HISTORY_STEPS)
	local steps = tonumber(typed)
	if steps and steps % 1 == 0 and steps >= 0 and steps <= MOST_HISTORY_STEPS then
		return steps --[[@as integer]]
	end
	core.log("warning", ("[imagemap] imagemap_history_steps must be a whole number from 0 to %d, not \"%s\". %d are kept.")
		:format(MOST_HISTORY_STEPS, typed, HISTORY_STEPS))
	return HISTORY_STEPS
end

---@return imagemap.Setup
local function describe_world()
	return {
		singlenode = session.singlenode,
		water_level = mapgen.number("water_level"),
		chunk_size = mapgen.chunk_size(),
		mapgen_limit = mapgen.number("mapgen_limit"),
		is_new = is_new_world(),
		game_time = saved_game_time(),
		surround_sea = mapgen.wants_sea(),
		deep_ores = core.settings:get_bool("imagemap_deep_ores", false),
		history_steps = history_steps(),
		nodes = nodes.names(),
		liquids = nodes.liquids(),
		optics = {},
		natures = {},
		origins = {},
		services = msgpack.map({
			three_dep = core.settings:get("imagemap_3dep_url"),
			three_dep_image = core.settings:get("imagemap_3dep_image_url"),
			mapterhorn = core.settings:get("imagemap_mapterhorn_url"),
			mapterhorn_credits = core.settings:get("imagemap_mapterhorn_credits_url"),
			mapterhorn_coverage = core.settings:get("imagemap_mapterhorn_coverage_url"),
			nlcd = core.settings:get("imagemap_nlcd_url"),
			copernicus = core.settings:get("imagemap_copernicus_url"),
			worldcover = core.settings:get("imagemap_worldcover_url"),
			overpass = core.settings:get("imagemap_overpass_url"),
			overpass_spare = core.settings:get("imagemap_overpass_spare_url"),
			search = core.settings:get("imagemap_search_url"),
			language = core.settings:get("language"),
			timeout = tonumber(core.settings:get("imagemap_fetch_timeout")),
		}),
	}
end

---Land generated without the maps would stay a hole in them, so a world that has any does not start.
---@param problem string
local function give_up(problem)
	if #core.get_dir_list(WORLD_PATH .. "/imagemap_store/maps", false) > 0 then
		error("\nThis world has imagemap maps, and would get holes if it ran without them.\n"
			.. text.plain(problem) .. "\n", 0)
	end
	library.is_open, library.problem = false, problem
	text.log("error", problem)
end

local function vouch()
	session.is_running = true
	core.after(VOUCH_SECONDS, failure.logged(vouch))
	if library.is_open then
		library.record("running", core.get_gametime() + 2 * VOUCH_SECONDS)
	end
end

---@type imagemap.Setup
local setup

library.on_restart(function()
	setup.is_new, setup.is_running, setup.game_time = false, true, core.get_gametime() or setup.game_time
	library.open(setup)
	if library.has_missed_calls then
		library.chunk("failed")
	end
	session.refresh_maps()
end)

local function open()
	setup = describe_world()
	nodes.choose()
	local optics, lamps = nodes.optics()
	setup.optics, setup.lamps, setup.natures = optics, msgpack.map(lamps), natures.list()
	setup.origins, setup.drifts = origins.list(), origins.drifts()
	brushes.register_stamps()
	session.sea_top = setup.singlenode and setup.surround_sea and setup.water_level or -math.huge
	local opened = library.open(setup)
	session.picture_folder = opened.picture_folder
	mapgen.keep_chunk_size(opened.chunk_size)
	session.refresh_maps()
	session.report_warnings()
	for _, callback in ipairs(on_open) do
		callback()
	end
end

local function close()
	for _, callback in ipairs(on_close) do
		failure.logged(callback)()
	end
	library.close(core.get_gametime())
end

---@param gate imagemap.Gate?
---@param problem string?
function session.start(gate, problem)
	core.mkdir(WORLD_PATH .. "/imagemap")
	core.register_on_mods_loaded(function()
		session.singlenode = mapgen.is_singlenode()
	end)
	if not gate then
		return give_up(problem --[[@as string]])
	end
	library.gate = gate
	-- Only then are the game's nodes and the mapgen's settings final.
	core.register_on_mods_loaded(function()
		local ok, message = failure.attempt(open)
		if not ok then
			gate(nil)
			return give_up(message)
		end
		core.register_on_shutdown(failure.logged(close))
		core.after(0, failure.logged(vouch))
	end)
end

return session
