-- What a node has besides its name and param2: metadata, inventories and a timer.

---@class imagemap.extras
local extras = {}

---@param pos imagemap.Pos
---@return string
local function pack(pos)
	local meta, timer = core.get_meta(pos), core.get_node_timer(pos)
	local contents = meta:to_table() or {}
	local packed = { fields = contents.fields, inventory = {}, widths = {} }
	for list, stacks in pairs(contents.inventory or {}) do
		packed.inventory[list], packed.widths[list] = {}, meta:get_inventory():get_width(list)
		for slot, stack in ipairs(stacks) do
			packed.inventory[list][slot] = stack:to_string()
		end
	end
	if timer:is_started() then
		packed.timeout, packed.elapsed = timer:get_timeout(), timer:get_elapsed()
	end
	return core.serialize(packed)
end

---The engine cannot list timers, so they are looked for on nodes that have metadata or are of a `timed` kind.
---@param area imagemap.Area
---@param timed string[]
---@return imagemap.Extra[]
function extras.read(area, timed)
	local found, seen = {}, {}
	for _, pos in ipairs(core.find_nodes_with_meta(area.min, area.max)) do
		found[#found + 1], seen[core.hash_node_position(pos)] = { pos = pos, data = pack(pos) }, true
	end
	for _, pos in ipairs(#timed > 0 and core.find_nodes_in_area(area.min, area.max, timed) or {}) do
		if not seen[core.hash_node_position(pos)] and core.get_node_timer(pos):is_started() then
			found[#found + 1] = { pos = pos, data = pack(pos) }
		end
	end
	return found
end

---@param pos imagemap.Pos
function extras.clear(pos)
	core.get_meta(pos):from_table(nil)
	core.get_node_timer(pos):stop()
end

---@param extra imagemap.Extra
function extras.restore(extra)
	local packed, meta = core.deserialize(extra.data), core.get_meta(extra.pos)
	meta:from_table({ fields = packed.fields, inventory = packed.inventory })
	for list, width in pairs(packed.widths) do
		meta:get_inventory():set_width(list, width)
	end
	if packed.timeout then
		core.get_node_timer(extra.pos):set(packed.timeout, packed.elapsed)
	end
end

return extras
