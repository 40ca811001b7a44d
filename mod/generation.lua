-- The mod as a builder: it has the library say what each chunk gets as it is generated.

local import = ... ---@type imagemap.Import
local blocks = import("blocks") ---@type imagemap.blocks
local builders = import("builders") ---@type imagemap.builders
local emerge = import("emerge") ---@type imagemap.emerge
local failure = import("failure") ---@type imagemap.failure
local ledger = import("ledger") ---@type imagemap.ledger
local placer = import("placer") ---@type imagemap.placer
local players = import("players") ---@type imagemap.players
local session = import("session") ---@type imagemap.session
local survey = import("survey") ---@type imagemap.survey

local check = failure.check

---Does nothing while the world is not open. After a failure, a chunk may exist that is not on record.
---@param work fun(world: imagemap.World, ...): any
---@return function
local function with_world(work)
	return function(...)
		local world = session.world
		if not world then
			return nil
		end
		local ok, result = failure.attempt(work, world, ...)
		if not ok then
			world:doubt_chunks()
			failure.raise(result)
		end
		return result
	end
end

---@type imagemap.Area[]
local reaches = {}

---@param chunk imagemap.Area
---@return boolean
local function is_filled(chunk)
	return blocks.touches(reaches, chunk) or chunk.min.y <= session.sea_top
end

---@param chunk imagemap.Area
local function finish(chunk)
	if blocks.touches(reaches, chunk) then
		session.report_warnings()
		players.free_within(chunk)
	end
end

---@param world imagemap.World
---@param chunk imagemap.Area
---@param is_blank fun(): boolean
---@return boolean
local function build(world, chunk, is_blank)
	local newborn = check(world:newborn(chunk.min, session.singlenode and is_filled(chunk) and is_blank()))
	if newborn.change then
		placer.write_new_chunk(chunk, newborn.change, newborn)
	end
	if newborn.survey then
		local generated = check(world:build_chunk(chunk.min, (survey.take(newborn.survey))))
		for _, change in ipairs(generated.changes) do
			placer.write(change)
		end
		if generated.sky then
			emerge.area(generated.sky, generated.sky, function() end)
		end
	end
	finish(chunk)
	return (newborn.change or newborn.survey) ~= nil
end

---@param world imagemap.World
---@param chunk imagemap.Area
---@param fresh imagemap.Pos[]
local function regrow(world, chunk, fresh)
	if is_filled(chunk) then
		placer.write(check(world:regrow((survey.take(chunk)), fresh)))
		finish(chunk)
	end
end

---@type imagemap.Builder
local builder = {
	is_on_top = true,
	reaches = reaches,
	ledger = ledger.new(function(name)
		return session.world and check(session.world:note(name)) or ""
	end, with_world(function(world, name, note)
		check(world:set_note(name, note))
	end)),
	past = with_world(function(world, corner)
		return check(world:past(corner))
	end),
	build = with_world(build),
	regrow = with_world(regrow),
	leave_bare = with_world(function(world, chunk)
		check(world:leave_bare(chunk.min))
	end),
	stamp_expected = function(manip, origin)
		local expected = check(session.require_world():expected(origin))
		if expected then
			placer.apply(manip, expected)
		end
		return expected ~= nil
	end,
	intruded = function(origin, written)
		placer.write(check(session.require_world():intruded(survey.of_nodes(origin, written))))
	end,
	edited = function(origin)
		if session.world then
			check(session.world:note_survey((survey.take(blocks.area(origin)))))
		end
	end,
	is_writing = function()
		return placer.is_writing
	end,
}
builders.join(builder)

session.on_refresh(function()
	reaches = check(session.require_world():reaches())
	builder.reaches = reaches
	builders.refresh()
end)

session.on_open(function()
	local world = session.require_world()
	for _, corner in ipairs(session.singlenode and {} or check(world:built_chunks())) do
		builders.note_built(corner)
	end
	core.after(0, failure.logged(function()
		for _, corner in ipairs(builder.ledger.lost_chunks()) do
			check(world:forget_chunk(corner))
		end
	end))
end)

session.on_close(builders.flush)
