-- The job that loads, removes, undoes or redoes: it looks first, and only then commits and builds.

local import = ... ---@type imagemap.Import
local contents = import("contents") ---@type imagemap.contents
local emerge = import("emerge") ---@type imagemap.emerge
local failure = import("failure") ---@type imagemap.failure
local mapgen = import("mapgen") ---@type imagemap.mapgen
local players = import("players") ---@type imagemap.players
local protection = import("protection") ---@type imagemap.protection
local report = import("report") ---@type imagemap.report
local rewrite = import("rewrite") ---@type imagemap.rewrite
local session = import("session") ---@type imagemap.session
local text = import("text") ---@type imagemap.text

local S = core.get_translator("imagemap")

---@class imagemap.change
local change = {}

local check = failure.check

local CLAIMS_IN_A_CHECK = 5

---@param job imagemap.Job
---@return imagemap.Preparing
local function prepare(job)
	local preparing = check(session.require_world():prepare())
	while not preparing.deed do
		job.fraction, job.label = preparing.fraction, preparing.downloaded
			and S("Downloading (@1 MB)", ("%.1f"):format(preparing.downloaded / 1e6)) or S("Reading the file")
		job.wait()
		preparing = check(session.require_world():prepare())
	end
	return preparing
end

---@param job imagemap.Job
local function probe(job)
	for probes in function() return check(session.require_world():next_probes()) end do
		job.label, job.fraction = S("Looking for land that exists"), probes.fraction
		local found = {}
		for _, pos in ipairs(probes.nodes) do
			emerge.load_existing(pos, pos)
			if core.get_node(pos).name ~= "ignore" then
				found[#found + 1] = pos
			end
			job.breathe()
		end
		check(session.require_world():found(found))
		job.breathe()
	end
end

---@param job imagemap.Job
---@param map imagemap.Map
local function bring_caller(job, map)
	if job.caller and core.get_player_by_name(job.caller) then
		job.label, job.fraction = S("Finding a place to stand"), 1
		emerge.await(job, vector.offset(map.arrival, 0, -1, 0), vector.offset(map.arrival, 0, 1, 0))
		players.send(job.caller, map.arrival)
	end
end

---@param job imagemap.Job
---@param order imagemap.Order
---@param is_repaint boolean?
---@return string
local function run(job, order, is_repaint)
	rewrite.catch_up(job, is_repaint)
	local preparing = prepare(job)
	probe(job)
	local world, manner = session.require_world(), order.manner
	local extent = check(world:extent())
	local most_claims = manner.check and CLAIMS_IN_A_CHECK or manner.force and 0 or 1
	local claims = protection.find_claims(job, extent, most_claims)
	if manner.check then
		local checked = report.checked(order, preparing, extent, claims, contents.count(job, extent))
		check(world:drop_order())
		return checked
	elseif claims[1] then
		failure.raise(report.refused(claims[1]))
	end
	local at_stake = manner.ask and contents.count(job, extent)
	if at_stake and at_stake.count > 0 then
		check(world:drop_order())
		job.question = report.question(order, preparing, extent, at_stake)
		return S("Nothing has been changed yet.")
	end

	check(world:commit())
	text.log("action", report.for_the_log(order, preparing, extent))
	rewrite.run(job)
	job.is_final = true
	if preparing.map and not is_repaint then
		bring_caller(job, preparing.map)
		if mapgen.has_game_generator() then
			table.insert(preparing.notes, S("Mineclonia's own map generator will add rocks and plants to the map. "
				.. "To avoid that, set mcl_singlenode_mapgen = false, and create a new world."))
		end
	end
	return report.done(order, preparing)
end

---@param order imagemap.Order
---@param is_repaint boolean? Whether it follows a watched file.
---@return imagemap.Work
function change.work(order, is_repaint)
	return {
		label = S("Starting"),
		run = function(job)
			return run(job, order, is_repaint)
		end,
		recover = rewrite.roll_back,
	}
end

return change
