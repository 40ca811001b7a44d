-- Brings the land that exists into line with the list of maps, as the library directs.

local import = ... ---@type imagemap.Import
local edits = import("edits") ---@type imagemap.edits
local emerge = import("emerge") ---@type imagemap.emerge
local failure = import("failure") ---@type imagemap.failure
local placer = import("placer") ---@type imagemap.placer
local players = import("players") ---@type imagemap.players
local session = import("session") ---@type imagemap.session
local sunlight = import("sunlight") ---@type imagemap.sunlight
local survey = import("survey") ---@type imagemap.survey
local teleport = import("teleport") ---@type imagemap.teleport

local S = core.get_translator("imagemap")

---@class imagemap.rewrite
local rewrite = {}

local check = failure.check

---The players whose ground has changed. It outlives a job that is stopped.
---@type table<string, true>
local disturbed = {}

---A chunk that is being generated has copied its shell, and will write the old nodes back over ours.
---Its centre is then in memory, but still empty.
---@param job imagemap.Job
---@param centres imagemap.Pos[]
local function await_neighbours(job, centres)
	for place, pos in ipairs(centres) do
		local node = core.get_node_or_nil(pos)
		if node and node.name == "ignore" then
			emerge.await(job, pos, pos)
			table.remove(centres, place)
			return await_neighbours(job, centres)
		end
	end
end

---@param job imagemap.Job
---@param task imagemap.Task
---@param slice imagemap.Area
---@return imagemap.Area? written
local function rewrite_slice(job, task, slice)
	if task.sky and (not task.is_sky_known or core.get_node(vector.offset(task.sky, 0, 15, 0)).name == "ignore") then
		emerge.await(job, task.sky, task.sky)
	end
	await_neighbours(job, task.neighbours)
	local found, is_generated = survey.take(slice)
	if not is_generated then
		emerge.await(job, slice.min, slice.max)
		await_neighbours(job, task.neighbours)
		found = survey.take(slice)
	end
	local world = session.require_world()
	edits.flush()
	local change = check(world:rewrite_slice(found))
	placer.write(change)
	check(world:slice_written())
	return change.area
end

local function sweep()
	if session.world and not check(session.world:sweep()) then
		core.after(0, failure.logged(sweep))
	end
end

---Lua cannot make the engine save, so the journal stays until it is sure to have.
function rewrite.retire_when_saved()
	local revision = check(session.require_world():finished_revision())
	local interval = tonumber(core.settings:get("server_map_save_interval")) or 5.3
	core.after(2 * interval + 1, failure.logged(function()
		check(session.require_world():retire(revision))
		sweep()
	end))
end

local function rest()
	check(session.require_world():rest())
end

local function steady_players()
	for name in pairs(disturbed) do
		players.settle(name, true)
	end
	disturbed = {}
end

---@param job imagemap.Job
function rewrite.run(job)
	session.refresh_maps()
	local column ---@type imagemap.Pos?
	for task in function() return check(session.require_world():next_task()) end do
		job.label, job.fraction = job.stopped_by and S("Rolling back") or S("Rebuilding the land"), task.fraction
		if task.ahead then
			core.emerge_area(task.ahead.min, task.ahead.max)
		elseif task.floor then
			sunlight.carry_down(task.floor, function() job.breathe(rest) end)
		elseif task.slice then
			-- Where a player's ground is can be seen only once the whole column is done.
			if column and (column.x ~= task.slice.min.x or column.z ~= task.slice.min.z) then
				steady_players()
			end
			column = task.slice.min
			local written = rewrite_slice(job, task, task.slice)
			for _, name in ipairs(written and players.within(written) or {}) do
				disturbed[name] = true
			end
			for name in pairs(disturbed) do
				teleport.shield(name)
			end
		end
		job.breathe(rest)
	end
	steady_players()
	session.report_warnings()
	rewrite.retire_when_saved()
end

---What every job starts with: the records are checked, and any earlier job is finished.
---@param job imagemap.Job
---@param is_audited boolean? Whether the records have been checked lately.
function rewrite.catch_up(job, is_audited)
	while not is_audited and not check(session.require_world():audit()) do
		job.wait()
	end
	session.refresh_maps()
	session.report_warnings()
	if check(session.require_world():is_unfinished()) then
		rewrite.run(job)
	end
end

---For a job that has been stopped.
---@param job imagemap.Job
---@return string
function rewrite.roll_back(job)
	local world = session.require_world()
	check(world:drop_order())
	if not check(world:is_unfinished()) then
		return job.is_final and S("The change itself is made.") or S("Nothing was changed.")
	end
	check(world:roll_back())
	rewrite.run(job)
	return S("The land is as it was before.")
end

return rewrite
