-- The mod as a builder: it has the library say what each chunk gets as it is generated.

local import = ... ---@type imagemap.Import
local blocks = import("shared/blocks") ---@type imagemap.blocks
local builders = import("shared/chunks/builders") ---@type imagemap.builders
local emerge = import("shared/emerge") ---@type imagemap.emerge
local failure = import("shared/failure") ---@type imagemap.failure
local guard = import("shared/chunks/guard") ---@type imagemap.guard
local ledger = import("shared/chunks/ledger") ---@type imagemap.ledger
local library = import("library/calls") ---@type imagemap.library
local older = import("shared/chunks/older") ---@type imagemap.older
local placer = import("shared/placing/placer") ---@type imagemap.placer
local players = import("shared/players/players") ---@type imagemap.players
local session = import("session") ---@type imagemap.session
local survey = import("land/survey") ---@type imagemap.survey

---Does nothing while the world is not open. After a failure, a chunk may exist that is not on record.
---@param work fun(...): any
---@return function
local function while_open(work)
	return function(...)
		if not library.is_open then
			return nil
		end
		local ok, result = failure.attempt(work, ...)
		if not ok then
			pcall(library.chunk, "failed")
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

---@param chunk imagemap.Area
---@param is_blank fun(): boolean
---@return boolean
local function build(chunk, is_blank)
	local is_plain_air = session.singlenode and is_filled(chunk) and is_blank()
	local new_chunk = library.chunk("generated", { corner = chunk.min, is_blank = is_plain_air })
	if new_chunk.change then
		placer.write_new_chunk(chunk, new_chunk.change, new_chunk)
	end
	if new_chunk.survey then
		local generated = library.chunk("surveyed", { corner = chunk.min, survey = survey.take(new_chunk.survey) })
		for _, change in ipairs(generated.changes) do
			placer.write(change)
		end
		if generated.sky then
			emerge.area(generated.sky, generated.sky, function() end)
		end
	end
	local is_written = (new_chunk.change or new_chunk.survey) ~= nil
	if is_written then
		placer.shade_lamps_under(chunk)
	end
	finish(chunk)
	return is_written
end

---@param chunk imagemap.Area
---@param fresh imagemap.Pos[]
---@param is_guess boolean?
local function regrow(chunk, fresh, is_guess)
	if is_filled(chunk) then
		placer.write(library.chunk("regrown", { survey = survey.take(chunk), fresh = fresh, is_guess = is_guess == true }))
		finish(chunk)
	end
end

---@type imagemap.Builder
local builder = {
	is_on_top = true,
	reaches = reaches,
	ledger = ledger.new(function(name)
		return library.is_open and library.query("note", name) or ""
	end, while_open(function(name, note)
		library.record("note", { name = name, text = note })
	end)),
	past = while_open(function(corner)
		return library.chunk("past", corner)
	end),
	build = while_open(build),
	regrow = while_open(regrow),
	leave_bare = while_open(function(chunk)
		library.chunk("left_bare", chunk.min)
	end),
	stamp_expected = function(manip, origin)
		local expected = library.chunk("expected", origin)
		if expected then
			placer.apply(manip, expected)
		end
		return expected ~= nil
	end,
	intruded = function(origin, written)
		local is_repair = not (guard.is_available or session.singlenode)
		placer.write(library.chunk("intruded", { written = survey.of_nodes(origin, written), is_repair = is_repair }))
	end,
	edited = function(origin)
		if library.is_open then
			library.chunk("edited", (survey.take(blocks.area(origin))))
		end
	end,
	is_writing = function()
		return placer.is_writing
	end,
}
builders.join(builder)

session.on_refresh(function()
	reaches = library.query("reaches")
	builder.reaches = reaches
	builders.refresh()
end)

session.on_open(function()
	for _, corner in ipairs(session.singlenode and {} or library.query("built_chunks")) do
		builders.note_built(corner)
	end
	core.after(0, failure.logged(function()
		for _, corner in ipairs(builder.ledger.lost_chunks()) do
			library.chunk("lost", corner)
		end
	end))
	older.look_for(builder)
end)

session.on_close(function()
	builders.flush()
	older.stop(builder.ledger)
end)
