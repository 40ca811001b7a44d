-- What each of a job's tasks does in the engine. The core decides their order.

local import = ... ---@type imagemap.Import
local build = import("jobs/build") ---@type imagemap.build
local changes = import("shared/class/changes") ---@type imagemap.changes
local claimed = import("protection/claimed") ---@type imagemap.claimed
local contents = import("protection/contents") ---@type imagemap.contents
local emerge = import("shared/emerge") ---@type imagemap.emerge
local library = import("library/calls") ---@type imagemap.library
local placer = import("shared/placing/placer") ---@type imagemap.placer
local players = import("shared/players/players") ---@type imagemap.players
local protection = import("protection/protection") ---@type imagemap.protection
local recheck = import("protection/recheck") ---@type imagemap.recheck
local report = import("jobs/report") ---@type imagemap.report
local rewrite = import("jobs/rewrite") ---@type imagemap.rewrite
local session = import("session") ---@type imagemap.session
local sunlight = import("land/sunlight") ---@type imagemap.sunlight
local survey = import("land/survey") ---@type imagemap.survey
local text = import("shared/text") ---@type imagemap.text

---Each returns the name and the details of its answer, or nothing for "done".
---@alias imagemap.tasks table<string, fun(job: imagemap.Job, task: imagemap.Task): string?, any>

---@type imagemap.tasks
local tasks = {}

function tasks.proceed() end

function tasks.wait(job)
	job.wait()
end

function tasks.refresh()
	session.refresh_maps()
	session.report_warnings()
end

function tasks.sample(job, task)
	local min, max = task.area.min, task.area.max
	if task.ahead then
		core.emerge_area(task.ahead.min, task.ahead.max)
	end
	emerge.load_existing(min, max)
	if not task.may_generate and core.get_node(min).name == "ignore" then
		return
	end
	local found, is_generated = survey.take(task.area)
	if not is_generated and task.may_generate then
		emerge.await(job, min, max)
		found, is_generated = survey.take(task.area)
	end
	return is_generated and "survey" or nil, is_generated and found or nil
end

function tasks.find_claimed(job, task)
	return "found", claimed.columns(job, task.area, task.existing, task.claim_reach)
end

function tasks.probe(job, task)
	local found = {}
	for _, pos in ipairs(task.nodes) do
		emerge.load_existing(pos, pos)
		found[#found + 1] = core.get_node(pos).name ~= "ignore" and pos or nil
		job.breathe()
	end
	return "found", found
end

function tasks.find_claims(job, task)
	return "claims", protection.find_claims(job, task.extent, task.most)
end

function tasks.count_contents(job, task)
	return "contents", contents.count(job, task.extent)
end

function tasks.count_changes(job, task)
	local map, tally = library.query("map_named", task.map), { dug = 0, placed = 0, contents = 0 }
	local function stamp(manip, area)
		placer.apply(manip, library.query("as_made", { name = task.map, area = area }))
	end
	for number, part in ipairs(task.parts) do
		job.fraction = (number - 1) / #task.parts
		for _, layer in ipairs(changes.layers(part)) do
			changes.within(map, layer, stamp, tally)
			job.breathe()
		end
	end
	return "changes", tally
end

function tasks.begin_rewrite(_, task)
	if task.committed then
		text.log("action", report.for_the_log(task.committed[1], task.committed[2]))
	end
	rewrite.begin(task.regions)
end

function tasks.prefetch(_, task)
	core.emerge_area(task.area.min, task.area.max)
end

function tasks.survey(job, task)
	local found, author = rewrite.survey(job, task.slice), task.slice.author
	local claim = author and recheck.find_claim(author, task.claim_reach)
	if claim then
		return "claimed", { claim = claim, survey = found }
	end
	return "survey", found
end

function tasks.write(_, task)
	rewrite.write(task.change, task.chunk)
end

function tasks.carry_light(job, task)
	sunlight.carry_down(task.block, job.breathe)
end

function tasks.end_rewrite(_, task)
	rewrite.finish()
	session.retire_when_saved(task.revision)
end

function tasks.arrive(job, task)
	if job.caller and core.get_player_by_name(job.caller) then
		emerge.await(job, vector.offset(task.feet, 0, -1, 0), vector.offset(task.feet, 0, 1, 0))
		players.send(job.caller, task.feet, task.yaw)
	end
end

function tasks.generate(job, task)
	build.generate(job, task.map, task.chunks)
	session.retire_when_saved(task.revision)
end

return tasks
