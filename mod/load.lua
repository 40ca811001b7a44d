-- The job that loads a map.

local import = ... ---@type imagemap.Import
local emerge = import("emerge") ---@type imagemap.emerge
local failure = import("failure") ---@type imagemap.failure
local jobs = import("jobs") ---@type imagemap.jobs
local players = import("players") ---@type imagemap.players
local report = import("report") ---@type imagemap.report
local rewrite = import("rewrite") ---@type imagemap.rewrite
local session = import("session") ---@type imagemap.session

---@class imagemap.load
local load = {}

---@param job imagemap.Job
---@return string
local function run(job)
	local loading = failure.check(session.require_world():poll_load())
	while not loading.map do
		job.fraction = loading.fraction
		job.wait()
		loading = failure.check(session.require_world():poll_load())
	end
	local map = loading.map --[[@as imagemap.Map]]
	rewrite.run(job)
	if job.caller and core.get_player_by_name(job.caller) then
		job.label, job.fraction = "Finding a place to stand", 1
		emerge.await(job, vector.offset(map.arrival, 0, -1, 0), vector.offset(map.arrival, 0, 1, 0))
		players.send(job.caller, map.arrival)
	end
	if session.has_game_generator() then
		table.insert(loading.notes, "Mineclonia's own map generator will add rocks and plants to the map. To avoid that, "
			.. "set mcl_singlenode_mapgen = false, and create a new world.")
	end
	return report.loaded(map, loading)
end

---Raises whatever can be refused at once.
---@param caller string?
---@param begin fun(world: imagemap.World): nil, string? Hands the request to the library.
---@param callback fun(ok: boolean, message: string)?
function load.start(caller, begin, callback)
	local world = session.require_world()
	jobs.require_idle()
	failure.check(begin(world))
	jobs.start(caller, "Reading the file", run, callback)
end

return load
