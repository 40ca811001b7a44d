-- Brings the land that exists into line with the list of maps, as the library directs.

local import = ... ---@type imagemap.Import
local builders = import("builders") ---@type imagemap.builders
local bystanders = import("bystanders") ---@type imagemap.bystanders
local emerge = import("emerge") ---@type imagemap.emerge
local failure = import("failure") ---@type imagemap.failure
local mapgen = import("mapgen") ---@type imagemap.mapgen
local placer = import("placer") ---@type imagemap.placer
local session = import("session") ---@type imagemap.session
local sunlight = import("sunlight") ---@type imagemap.sunlight
local survey = import("survey") ---@type imagemap.survey
local visibility = import("visibility") ---@type imagemap.visibility

local S = core.get_translator("imagemap")

---@class imagemap.rewrite
local rewrite = {}

local check = failure.check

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
	local change = check(world:rewrite_slice(found))
	placer.write(change)
	check(world:slice_written())
	builders.note_built(mapgen.chunk_at(slice.min).min)
	bystanders.note(change)
	visibility.show(change)
end

local function sweep()
	if session.world and not check(session.world:sweep()) then
		core.after(0, failure.logged(sweep))
	end
end

---The journal stays until the engine is sure to have saved.
function rewrite.retire_when_saved()
	local revision = check(session.require_world():finished_revision())
	core.after(mapgen.seconds_until_saved(), failure.logged(function()
		check(session.require_world():retire(revision))
		sweep()
	end))
end

local function rest()
	check(session.require_world():rest())
end

---@param job imagemap.Job
function rewrite.run(job)
	session.refresh_maps()
	bystanders.begin(check(session.require_world():changing()))
	local column ---@type imagemap.Pos?
	for task in function() return check(session.require_world():next_task()) end do
		job.label, job.fraction = job.stopped_by and S("Rolling back") or S("Rebuilding the land"), task.fraction
		if task.ahead then
			core.emerge_area(task.ahead.min, task.ahead.max)
		elseif task.floor then
			sunlight.carry_down(task.floor, function() job.breathe(rest) end)
		elseif task.slice then
			if column and (column.x ~= task.slice.min.x or column.z ~= task.slice.min.z) then
				bystanders.steady()
			end
			column = task.slice.min
			rewrite_slice(job, task, task.slice)
		end
		job.breathe(rest)
	end
	bystanders.finish()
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
