-- Builds the maps into each chunk as it is generated.

local import = ... ---@type imagemap.Import
local edits = import("edits") ---@type imagemap.edits
local emerge = import("emerge") ---@type imagemap.emerge
local failure = import("failure") ---@type imagemap.failure
local mapgen = import("mapgen") ---@type imagemap.mapgen
local placer = import("placer") ---@type imagemap.placer
local players = import("players") ---@type imagemap.players
local session = import("session") ---@type imagemap.session
local survey = import("survey") ---@type imagemap.survey
local text = import("text") ---@type imagemap.text

---@param minp imagemap.Pos
---@param maxp imagemap.Pos
local function build_chunk(minp, maxp)
	local intrusions, world = edits.end_generation(), session.world
	if not world then
		return
	end
	local is_near = session.map_around(minp, maxp.x - minp.x + maxp.z - minp.z) ~= nil
	local is_filled = is_near or minp.y <= session.sea_top
	local blank = session.singlenode and is_filled and not intrusions.any and mapgen.seems_blank(minp, maxp)
	local newborn = failure.check(world:newborn(minp, blank))
	if newborn.change then
		placer.write_new_chunk({ min = minp, max = maxp }, newborn.change, newborn)
	end
	if newborn.survey then
		edits.flush()
		local generated = failure.check(world:generated(minp, survey.take(newborn.survey), intrusions.nodes))
		for _, change in ipairs(generated.changes) do
			placer.write(change)
		end
		if generated.sky then
			emerge.area(generated.sky, generated.sky, function() end)
		end
	end
	if is_near then
		session.report_warnings()
		for _, name in ipairs(players.within({ min = minp, max = maxp })) do
			core.after(0, players.dig_out, name)
		end
	end
end

local callbacks = core.registered_on_generateds

core.register_on_generated(function(minp, maxp)
	local ok, message = failure.attempt(build_chunk, minp, maxp)
	if not ok and session.world then
		text.log("error", message)
		session.world:doubt_chunks()
	end
end)
local last = callbacks[#callbacks]

-- The maps go in after every other mod has had its turn, whenever that mod signed up.
core.register_on_generated(failure.logged(function()
	if callbacks[#callbacks] ~= last then
		table.insert(callbacks, table.remove(callbacks, table.indexof(callbacks, last)))
	end
	edits.begin_generation()
end))
table.insert(callbacks, 1, table.remove(callbacks))
