-- Maps and changes, described for people.

local import = ... ---@type imagemap.Import
local changes = import("shared/class/changes") ---@type imagemap.changes
local mapgen = import("shared/mapgen") ---@type imagemap.mapgen

local S = core.get_translator("imagemap")

---@class imagemap.report
local report = {}

local MOST_KINDS, MOST_NAMES = 4, 4

---@param map imagemap.Map
---@return string
local function size_and_place(map)
	local min, max = map.bounds.min, map.bounds.max
	local width, length = max.x - min.x + 1, max.z - min.z + 1
	return S("@1 × @2 nodes at @3,@4", width, length, min.x + math.floor(width / 2), min.z + math.floor(length / 2))
end

---@param bytes integer
---@return string
local function readable_size(bytes)
	return bytes < 1e6 and ("%d kB"):format(math.ceil(bytes / 1e3)) or bytes < 1e9 and ("%.1f MB"):format(bytes / 1e6)
		or ("%.1f GB"):format(bytes / 1e9)
end

---@param number number
---@return string
local function grouped(number)
	local thousands, rest = ("%.0f"):format(number):match("^(%d+)(%d%d%d)$")
	-- The separator is translated, since most languages read a comma as a decimal point.
	return thousands and S("@1,@2", grouped(tonumber(thousands) or 0), rest) or ("%.0f"):format(number)
end

---@param map imagemap.Map
---@return string
function report.line(map)
	return ("\"%s\": %s"):format(map.name, size_and_place(map))
end

---@param map imagemap.Map
---@return string
function report.details(map)
	local min, max = map.bounds.min, map.bounds.max
	return table.concat({
		report.line(map),
		S("Made from @1 with @2", map.source, ("%s sealevel=%d"):format(map.options, map.sealevel)),
		S("X from @1 to @2, Z from @3 to @4, Y from @5 to @6", min.x, max.x, min.z, max.z, min.y, max.y),
		S("Stored in @1", readable_size(map.stored_bytes)),
	}, "\n  ")
end

---@param operation imagemap.Operation
---@return string
local function name_operation(operation)
	return operation.load and S("the load of \"@1\"", operation.load)
		or operation.removal and S("the removal of \"@1\"", operation.removal)
		or operation.repaint and S("a repaint of \"@1\"", operation.repaint)
		or operation.extension and S("an extension of \"@1\"", operation.extension)
		or operation.reset and S("the reset of \"@1\"", operation.reset)
		or operation.restore and S("the restore of step @1", operation.restore)
		or operation.forgetting and S("the forgetting of step @1", operation.forgetting)
		or S("the rollback of a job")
end

---@param operations imagemap.Operation[]
---@param one string
---@param several string
---@return string
local function name_steps(operations, one, several)
	local steps = #operations == 1 and one or several
	return #operations > 0 and S("@1 (next: @2)", steps, name_operation(operations[#operations])) or steps
end

---@param history imagemap.History
---@return string
function report.history(history)
	return S("History: @1, @2. With the land under the maps, it takes @3.",
		name_steps(history.undo, S("1 step to undo"), S("@1 steps to undo", #history.undo)),
		name_steps(history.redo, S("1 step to redo"), S("@1 steps to redo", #history.redo)),
		readable_size(history.bytes))
end

---@param holdings imagemap.Holdings
---@return string
local function name_holdings(holdings)
	if holdings.is_uncounted then
		return S("It is from an earlier version of the mod, and may hold people's work.")
	elseif holdings.built == 0 then
		return S("It holds nobody's work.")
	end
	return S("Nodes of people's work in it: @1, and of those with contents: @2.", grouped(holdings.built),
		grouped(holdings.contents))
end

---@param names string[]
---@return string
local function name_maps(names)
	local shown = { unpack(names, math.max(1, #names - MOST_NAMES + 1)) }
	local list = (#names > #shown and "..., " or "") .. table.concat(shown, ", ")
	return names[1] and S("Maps: @1.", list) or S("No maps.")
end

---One line, which starts with the step's number.
---@param step imagemap.HistoryStep
---@return string
function report.step(step)
	local parts = { step.number .. ":" }
	if step.operation then
		local operation = name_operation(step.operation)
		parts[2] = step.is_after and S("After @1.", operation) or S("Before @1.", operation)
		parts[3] = name_maps(step.maps)
	else
		parts[2] = S("What was replaced when missing land was built again.")
	end
	parts[#parts + 1] = name_holdings(step.holdings)
	parts[#parts + 1] = step.left_at and S("Left on @1.", os.date("%Y-%m-%d %H:%M", step.left_at))
	parts[#parts + 1] = step.reached_by and S("/imagemap @1 goes there.", step.reached_by)
	return table.concat(parts, " ")
end

---@param summary imagemap.Summary
---@return string
local function name_change(summary)
	local verb, operation = summary.verb, name_operation(summary.operation)
	return verb == "undo" and S("the undo of @1", operation)
		or verb == "redo" and S("the redo of @1", operation) or operation
end

---@param extent imagemap.Extent
---@return string
local function name_areas(extent)
	local all
	for _, area in ipairs(extent.areas) do
		local one = S("@1 to @2", core.pos_to_string(area.min), core.pos_to_string(area.max))
		all = all and S("@1 and @2", all, one) or one
	end
	return all or ""
end

---@param summary imagemap.Summary
---@param extent imagemap.Extent
---@return string
function report.for_the_log(summary, extent)
	return ("%s %s %s%s%s, in %s"):format(summary.caller or "A mod", summary.repainted and "repaints" or "starts",
		name_change(summary), summary.map and " from " .. summary.map.source or "",
		summary.is_forced and " with force=true" or "", name_areas(extent))
end

---@param claim imagemap.Claim
---@return string
local function name_claim(claim)
	local pos = core.pos_to_string(claim.pos)
	return claim.owner and S("@1, owned by @2", pos, claim.owner) or S("@1, whose owner is not known", pos)
end

---@param reason imagemap.Reason
---@return string
local function explain(reason)
	return reason.core or reason.host or S("That would touch protected land at @1. Ask the owner, or choose another "
		.. "place. With the privilege protection_bypass, force=true goes ahead.", name_claim(reason.protected))
end

---@param contents imagemap.Contents
---@return string
local function name_contents(contents)
	local kinds = {}
	for place = 1, math.min(#contents.kinds, MOST_KINDS) do
		local name, count = unpack(contents.kinds[place])
		local description = ((core.registered_nodes[name] or {}).description or ""):match("[^\n]+") or name
		kinds[place] = ("%s × %s"):format(grouped(count), core.strip_colors(description))
	end
	kinds[#kinds + 1] = #contents.kinds > MOST_KINDS and "..." or nil
	return S("Chests and other nodes with contents that would go: @1",
		kinds[1] and ("%s (%s)"):format(grouped(contents.count), table.concat(kinds, ", ")) or "0")
end

---@param min imagemap.Pos
---@param max imagemap.Pos
---@return string
function report.footprint(min, max)
	return S("It covers X from @1 to @2, and Z from @3 to @4.", min.x, max.x, min.z, max.z)
end

---@param outcome imagemap.Outcome
---@return string
function report.question(outcome)
	local summary, extent, contents = outcome.summary, outcome.extent, outcome.contents
	local lines = { S("People have built where @1 would change the land.", name_change(summary)) }
	for _, area in ipairs(extent.areas) do
		-- Without the rim.
		local line = report.footprint(vector.add(area.min, 1), vector.subtract(area.max, 1))
		lines[#lines + 1] = table.indexof(lines, line) < 0 and line or nil
	end
	lines[#lines + 1] = name_contents(contents)
	lines[#lines + 1] = summary.verb == "undo" and S("/imagemap redo would bring them back.")
		or S("Undo would bring them back.")
	return table.concat(lines, "\n\n")
end

---@param summary imagemap.Summary
---@param extent imagemap.Extent
---@param claims imagemap.Claim[]
---@param contents imagemap.Contents
---@return string
local function checked(summary, extent, claims, contents)
	local map, places = summary.map, {}
	for place, claim in ipairs(claims) do
		places[place] = name_claim(claim)
	end
	local needed = readable_size(extent.undo_bytes + (map and map.stored_bytes or 0))
	return table.concat({
		S("Checked @1. Nothing was changed.", name_change(summary) .. (map and ": " .. size_and_place(map) or "")),
		"  " .. S("Volume: @1 nodes, in @2", grouped(extent.nodes), name_areas(extent)),
		"  " .. S("Exists already: @1 nodes, or @2%", grouped(extent.existing_nodes),
			math.round(100 * extent.existing_nodes / math.max(1, extent.nodes))),
		"  " .. name_contents(contents),
		"  " .. S("Protected: @1", #places > 0 and table.concat(places, "; ") or S("nothing")),
		"  " .. (extent.free_bytes and S("Disk space needed: about @1, of @2 that are free", needed,
			readable_size(extent.free_bytes)) or S("Disk space needed: about @1", needed)),
		unpack(summary.notes),
	}, "\n")
end

---@param summary imagemap.Summary
---@return string
local function headline(summary)
	local map, operation, verb = summary.map, summary.operation, summary.verb
	if map then
		return summary.repainted and S("Repainted \"@1\". Changed columns: @2.", map.name, grouped(summary.repainted))
			or operation.extension and S("Extended @1.", report.line(map))
			or summary.replaces and S("Replaced @1.", report.line(map)) or S("Loaded @1.", report.line(map))
	end
	return verb == "remove" and S("Removed \"@1\". /imagemap undo brings it back.", operation.removal)
		or verb == "reset" and S("\"@1\" is as it was made. /imagemap undo brings back people's changes.", operation.reset)
		or verb == "restore" and S("Restored step @1. /imagemap undo takes that back.", operation.restore)
		or verb == "forget" and S("Forgot step @1.", operation.forgetting)
		or verb == "undo" and S("Undid @1.", name_operation(operation)) or S("Redid @1.", name_operation(operation))
end

---@param summary imagemap.Summary
---@return string
local function changed(summary)
	local lines = { headline(summary) }
	if summary.put_away > 0 then
		local count = summary.put_away == 1 and S("Put away 1 node with contents, such as a chest or a sign.")
			or S("Put away @1 nodes with contents, such as chests and signs.", grouped(summary.put_away))
		lines[2] = count .. " " .. (summary.verb == "undo" and S("To get them back, use /imagemap redo.")
			or summary.repainted and S("To get them back, see /imagemap history.")
			or S("To get them back, use /imagemap undo."))
	end
	for _, note in ipairs(summary.notes) do
		lines[#lines + 1] = note
	end
	if summary.map and not summary.repainted and mapgen.has_game_generator() then
		lines[#lines + 1] = S("Mineclonia's own map generator will add rocks and plants to the map. "
			.. "To avoid that, set mcl_singlenode_mapgen = false, and create a new world.")
	end
	return table.concat(lines, "\n")
end

---What the caller is told at the end of a job.
---@param outcome imagemap.Outcome
---@return string
function report.outcome(outcome)
	local kind = outcome.kind
	if kind == "changed" then
		return changed(outcome.summary)
	elseif kind == "checked" then
		return checked(outcome.summary, outcome.extent, outcome.claims, outcome.contents)
	elseif kind == "compared" then
		return changes.describe(outcome.map, outcome.changes) .. "\n" .. changes.ask(outcome.map)
	elseif kind == "question" then
		return S("Nothing has been changed yet.")
	elseif kind == "stopped" then
		return explain(outcome.reason) .. "\n" .. outcome.aftermath
	elseif kind == "stuck" then
		return table.concat({
			explain(outcome.reason),
			S("The job could not be rolled back: @1", explain(outcome.obstacle)),
			S("Nothing is lost. The next job, or the next start of the server, takes it up again."),
		}, "\n")
	end
	return outcome.message
end

return report
