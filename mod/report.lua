-- Maps, described for people.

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
	return bytes < 1e6 and ("%d kB"):format(math.ceil(bytes / 1e3)) or ("%.1f MB"):format(bytes / 1e6)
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

---@param map imagemap.Map
---@param loading imagemap.Loading
---@return string
function report.loaded(map, loading)
	local lines = { ("%s %s."):format(loading.replaced and "Replaced" or "Loaded", report.line(map)) }
	if not map.has_land then
		lines[#lines + 1] = "All of it is water."
			.. (map.place and "" or " Blue paint is water, and so is black in a heightmap.")
	end
	for _, note in ipairs(loading.notes) do
		lines[#lines + 1] = note
	end
	return table.concat(lines, "\n")
end

return report
