-- /imagemap reset: counts what people have changed on the pack's map, or builds those mapblocks again.

local import = ... ---@type imagemap.Import
local batches = import("batches") ---@type imagemap.batches
local blocks = import("shared/blocks") ---@type imagemap.blocks
local builders = import("shared/chunks/builders") ---@type imagemap.builders
local changes = import("shared/class/changes") ---@type imagemap.changes
local failure = import("shared/failure") ---@type imagemap.failure
local lock = import("shared/class/lock") ---@type imagemap.lock
local mapgen = import("shared/mapgen") ---@type imagemap.mapgen
local marks = import("shared/class/marks") ---@type imagemap.marks
local pace = import("shared/players/pace") ---@type imagemap.pace
local placer = import("shared/placing/placer") ---@type imagemap.placer
local players = import("shared/players/players") ---@type imagemap.players
local progress_bar = import("shared/players/progress_bar") ---@type imagemap.progress_bar
local records = import("records") ---@type imagemap.records
local regions = import("regions") ---@type imagemap.regions
local session = import("session") ---@type imagemap.pack_session
local teleport = import("shared/players/teleport") ---@type imagemap.teleport
local text = import("shared/text") ---@type imagemap.text

local S = core.get_translator("imagemap")

---@class imagemap.reset
local reset = {}

---@type thread?
local running

---Those of the full mod, and of the packs that have loaded later.
---@return imagemap.Area[]
local function maps_on_top()
	local areas, all, full = {}, session.packs.bounds, rawget(_G, "imagemap")
	for place = table.indexof(all, session.manifest.bounds) + 1, #all do
		areas[#areas + 1] = blocks.columns(all[place])
	end
	for _, map in ipairs(full and full.status().maps or {}) do
		areas[#areas + 1] = blocks.columns({ min = map.minp, max = map.maxp })
	end
	return areas
end

---Each column of them from the top down.
---@return imagemap.Area[]
local function chunks()
	local found, footprint = {}, { blocks.columns(session.maps[1].bounds) }
	for _, corner in ipairs(records.built_chunks()) do
		found[#found + 1] = blocks.touches(footprint, mapgen.chunk_at(corner)) and mapgen.chunk_at(corner) or nil
	end
	table.sort(found, function(one, other)
		local a, b = one.min, other.min
		return a.x < b.x or a.x == b.x and (a.z < b.z or a.z == b.z and a.y > b.y)
	end)
	return found
end

---Builds the mapblocks of these nodes again. Returns whether it has spared any for someone else's claim.
---@param differing imagemap.Pos[]
---@param caller string
---@return boolean
local function rebuild(differing, caller)
	local origins, claimed, change = {}, {}, batches.new_change()
	for _, pos in ipairs(differing) do
		local key = blocks.key(pos.x, pos.y, pos.z)
		origins[key] = origins[key] or blocks.origin(pos.x, pos.y, pos.z)
		claimed[key] = claimed[key] or lock.is_protected_otherwise(pos, caller) or nil
	end
	builders.flush()
	for key, origin in pairs(origins) do
		if not claimed[key] then
			batches.add(change, batches.of(origin, regions.column(origin.x, origin.z), "land"))
			table.insert_all(change.clear, regions.owned_metadata(blocks.area(origin)))
			records.forget_edits(origin)
		end
	end
	change.drains = true
	placer.write(change)
	return next(claimed) ~= nil
end

---Yields the fraction that is done.
---@param caller string
---@param is_confirmed boolean
---@return string
local function work(caller, is_confirmed)
	local map, tally, covered = session.maps[1], { dug = 0, placed = 0, contents = 0 }, maps_on_top()
	local all, has_spared, disturbed = chunks(), false, {}
	local function is_own(area)
		return not blocks.touches(covered, area)
	end
	local function stamp(manip, area)
		local change = batches.new_change()
		for _, origin in ipairs(blocks.of(area)) do
			local column = is_own(blocks.area(origin)) and regions.column(origin.x, origin.z)
			batches.add(change, column and batches.of(origin, column, "expected") or nil)
		end
		placer.apply(manip, change)
	end
	for number, chunk in ipairs(all) do
		for _, layer in ipairs(changes.layers(chunk)) do
			local differing = {}
			for _, pos in ipairs(changes.within(map, layer, stamp, tally)) do
				differing[#differing + 1] = is_own(blocks.area(blocks.origin(pos.x, pos.y, pos.z))) and pos or nil
			end
			if is_confirmed and differing[1] then
				has_spared = rebuild(differing, caller) or has_spared
				for _, name in ipairs(players.within(layer)) do
					disturbed[name] = true
				end
			end
			for name in pairs(disturbed) do
				teleport.shield(name)
			end
			coroutine.yield((number - 1) / #all)
		end
		-- Only when a column is done can it be seen where a player's ground is.
		local following = (all[number + 1] or {}).min
		if not following or following.x ~= chunk.min.x or following.z ~= chunk.min.z then
			for name in pairs(disturbed) do
				players.settle(name, true)
			end
			disturbed = {}
		end
	end
	if not is_confirmed then
		local warning = S("A pack has no history, so a reset cannot be undone.")
		return table.concat({ changes.describe(map.name, tally), warning, changes.ask(map.name) }, "\n")
	end
	marks.restore(map)
	return S("\"@1\" is as it was made.", map.name)
		.. (has_spared and " " .. S("Land that others have protected was left as it is.") or "")
end

---@param caller string
---@param label string
---@param worked number In microseconds.
local function go_on(caller, label, worked)
	local thread, started = assert(running), core.get_us_time()
	local deadline = started + pace.share_of_step(caller, worked)
	local ok, result
	repeat
		ok, result = coroutine.resume(thread)
	until coroutine.status(thread) == "dead" or core.get_us_time() > deadline
	if coroutine.status(thread) ~= "dead" then
		progress_bar.show(caller, label, result)
		core.after(0, go_on, caller, label, worked + core.get_us_time() - started)
		return
	end
	local reply = ok and result or failure.explain(result, thread)
	running = nil
	progress_bar.hide(caller)
	text.log("action", "For " .. caller .. ": " .. reply)
	core.chat_send_player(caller, reply)
end

---What follows the subcommand.
---@param typed string
---@return string name Empty if there is none.
---@return boolean is_confirmed
function reset.parse(typed)
	local is_confirmed = false
	local name = (" " .. typed):gsub("%s[Cc][Oo][Nn][Ff][Ii][Rr][Mm]%s*=%s*(%S*)", function(value)
		is_confirmed = core.is_yes(value)
		return ""
	end)
	return name:trim():gsub('^"(.*)"$', "%1"), is_confirmed
end

---The caller is told when it is done.
---@param caller string
---@param is_confirmed boolean
---@return string
function reset.start(caller, is_confirmed)
	if running then
		failure.raise(S("The map is being looked at or reset already. Wait until that is done."))
	elseif is_confirmed then
		session.note_reset()
	end
	running = coroutine.create(function()
		return work(caller, is_confirmed)
	end)
	core.after(0, go_on, caller, is_confirmed and S("Rebuilding the land") or S("Looking for changes"), 0)
	return S("Looking at the map...")
end

return reset
