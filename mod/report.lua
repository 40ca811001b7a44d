-- Maps and changes, described for people.

---@class imagemap.report
local report = {}

---@param map imagemap.Map
---@return string
local function size_and_place(map)
	local min, max = map.bounds.min, map.bounds.max
	local width, length = max.x - min.x + 1, max.z - min.z + 1
	return ("%d × %d nodes at %d,%d"):format(width, length, min.x + math.floor(width / 2), min.z + math.floor(length / 2))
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
	return (("%.0f"):format(number):reverse():gsub("%d%d%d", "%0,"):reverse():gsub("^,", ""))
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
		("  Made from %s with %s sealevel=%d"):format(map.source, map.options, map.sealevel),
		("  X from %d to %d, Z from %d to %d, Y from %d to %d"):format(min.x, max.x, min.z, max.z, min.y, max.y),
		("  Stored in %s"):format(readable_size(map.stored_bytes)),
	}, "\n")
end

---@param deed imagemap.Deed
---@return string
local function name_deed(deed)
	return ("the %s of \"%s\""):format(deed.load and "load" or "removal", deed.load or deed.removal)
end

---@param history imagemap.History
---@return string
function report.history(history)
	---@param verb "undo"|"redo"
	local function steps(verb)
		local count = #history[verb]
		return ("%d %s to %s"):format(count, count == 1 and "step" or "steps", verb)
			.. (count > 0 and " (next: " .. name_deed(history[verb][count]) .. ")" or "")
	end
	return ("History: %s, %s. With the land under the maps, it takes %s."):format(steps("undo"), steps("redo"),
		readable_size(history.bytes))
end

---@param order imagemap.Order
---@param preparing imagemap.Preparing
---@return string
local function name_change(order, preparing)
	local verb, deed = order.action.verb, name_deed(preparing.deed --[[@as imagemap.Deed]])
	return (verb == "undo" or verb == "redo") and ("the %s of %s"):format(verb, deed) or deed
end

---@param extent imagemap.Extent
---@return string
local function name_areas(extent)
	local areas = {}
	for place, area in ipairs(extent.areas) do
		areas[place] = core.pos_to_string(area.min) .. " to " .. core.pos_to_string(area.max)
	end
	return table.concat(areas, " and ")
end

---@param order imagemap.Order
---@param preparing imagemap.Preparing
---@param extent imagemap.Extent
---@return string
function report.for_the_log(order, preparing, extent)
	return ("%s starts %s%s%s, in %s"):format(order.caller.name or "A mod", name_change(order, preparing),
		preparing.map and " from " .. preparing.map.source or "", order.manner.force and " with force=true" or "",
		name_areas(extent))
end

---@param claim imagemap.Claim
---@return string
local function name_claim(claim)
	return core.pos_to_string(claim.pos) .. (claim.owner and ", owned by " .. claim.owner or ", whose owner is not known")
end

---@param claim imagemap.Claim
---@return string
function report.refused(claim)
	return "That would touch protected land at " .. name_claim(claim) .. ". Ask the owner, or choose another place. "
		.. "With the privilege protection_bypass, force=true goes ahead."
end

---@param order imagemap.Order
---@param preparing imagemap.Preparing
---@param extent imagemap.Extent
---@param claims imagemap.Claim[]
---@return string
function report.checked(order, preparing, extent, claims)
	local map, places = preparing.map, {}
	for place, claim in ipairs(claims) do
		places[place] = name_claim(claim)
	end
	return table.concat({
		("Checked %s%s. Nothing was changed."):format(name_change(order, preparing),
			map and ": " .. size_and_place(map) or ""),
		("  Volume: %s nodes, in %s"):format(grouped(extent.nodes), name_areas(extent)),
		("  Exists already: %s nodes, or %d%%"):format(grouped(extent.existing_nodes),
			math.round(100 * extent.existing_nodes / math.max(1, extent.nodes))),
		"  Protected: " .. (#places > 0 and table.concat(places, "; ") or "nothing"),
		("  Disk space needed: about %s"):format(readable_size(extent.undo_bytes + (map and map.stored_bytes or 0)))
			.. (extent.free_bytes and (", of %s that are free"):format(readable_size(extent.free_bytes)) or ""),
		unpack(preparing.notes),
	}, "\n")
end

---@param order imagemap.Order
---@param preparing imagemap.Preparing
---@return string
function report.done(order, preparing)
	local map, deed, verb = preparing.map, preparing.deed --[[@as imagemap.Deed]], order.action.verb
	if verb == "remove" then
		return ("Removed \"%s\". /imagemap undo brings it back."):format(deed.removal)
	elseif not map then
		return ("%s %s."):format(verb == "undo" and "Undid" or "Redid", name_deed(deed))
	end
	local lines = { ("%s %s."):format(preparing.replaces and "Replaced" or "Loaded", report.line(map)) }
	if not map.has_land then
		lines[#lines + 1] = "All of it is water."
			.. (map.place and "" or " Blue paint is water, and so is black in a heightmap.")
	end
	for _, note in ipairs(preparing.notes) do
		lines[#lines + 1] = note
	end
	return table.concat(lines, "\n")
end

return report
