-- Finds the nodes of a map that the engine's generator has written, and gives people the benefit of every doubt.

local import = ... ---@type imagemap.Import
local blocks = import("shared/blocks") ---@type imagemap.blocks
local natural = import("shared/chunks/natural") ---@type imagemap.natural

---@class imagemap.strays
local strays = {}

---@alias imagemap.Strays {block: imagemap.BuiltBlock, indices: table<integer, true?>}

---Each the way to a node that shares a face.
strays.SIDES = { { 1, 0, 0 }, { -1, 0, 0 }, { 0, 1, 0 }, { 0, -1, 0 }, { 0, 0, 1 }, { 0, 0, -1 } }

local IGNORE = core.CONTENT_IGNORE

---Outside a map nothing is expected, but a hollow there can open its rim.
---@param block imagemap.BuiltBlock
---@return integer[]
local function hollows_outside(block)
	local indices, is_hollow = {}, natural.ids().hollow
	for index = 1, blocks.NODES do
		indices[#indices + 1] = block.expected[index] == IGNORE and is_hollow[block.found[index]] and index or nil
	end
	return indices
end

---@param block imagemap.BuiltBlock
---@param trace imagemap.Trace
---@param candidates integer[]
---@param blamed table<integer, true?>
local function blame(block, trace, candidates, blamed)
	for _, index in ipairs(candidates) do
		local x, y, z = blocks.node(block.origin, index)
		local is_open = not blamed[index] and blocks.contains(trace.area, x, y, z)
			and not (block.edited and blocks.contains(block.edited, x, y, z))
		local was = block.expected[index] ~= IGNORE and block.expected[index] or nil
		if is_open and trace.explains(was, block.found[index], x, y, z) then
			blamed[index] = true
		end
	end
end

---A wall or a shaft that goes on where no generator reached is someone's work, all of it.
---@param land imagemap.Land
---@param by_block table<imagemap.BuiltBlock, imagemap.Strays>
local function spare_what_goes_on(land, by_block)
	---Calls `visit` for each change beside a node that is of the same kind of node.
	local function each_alike(block, index, visit)
		local x, y, z = blocks.node(block.origin, index)
		for _, side in ipairs(strays.SIDES) do
			local other = land.built(x + side[1], y + side[2], z + side[3])
			local place = blocks.index(x + side[1], y + side[2], z + side[3])
			local was = other and other.expected[place] or IGNORE
			if other and other.found[place] == block.found[index] and was ~= block.found[index] and was ~= IGNORE then
				visit(other, place, by_block[other] and by_block[other].indices[place])
			end
		end
	end
	local spared = {}
	for block, found in pairs(by_block) do
		for _, index in ipairs(block.departures) do
			if found.indices[index] then
				each_alike(block, index, function(_, _, is_blamed)
					spared[#spared + 1] = not is_blamed and { block, index } or nil
				end)
			end
		end
	end
	while #spared > 0 do
		local block, index = unpack(table.remove(spared))
		if by_block[block].indices[index] then
			by_block[block].indices[index] = nil
			each_alike(block, index, function(other, place, is_blamed)
				spared[#spared + 1] = is_blamed and { other, place } or nil
			end)
		end
	end
end

---@param land imagemap.Land
---@param trace imagemap.Trace
---@param origin imagemap.Pos
---@return imagemap.BuiltBlock?
local function block_to_search(land, trace, origin)
	local part = land.may_be_built(origin) and blocks.overlap(trace.area, blocks.area(origin))
	local has_any = part and (not trace.names or #core.find_nodes_in_area(part.min, part.max, trace.names) > 0)
	return has_any and land.built(origin.x, origin.y, origin.z) or nil
end

---@param land imagemap.Land
---@param traces imagemap.Trace[]
---@return imagemap.Strays[] By mapblock, from the top down.
function strays.find(land, traces)
	local found, by_block = {}, {}
	for _, trace in ipairs(traces) do
		for _, origin in ipairs(blocks.of(trace.area)) do
			local block = block_to_search(land, trace, origin)
			if block then
				if not by_block[block] then
					by_block[block] = { block = block, indices = {} }
					found[#found + 1] = by_block[block]
				end
				blame(block, trace, block.departures, by_block[block].indices)
				blame(block, trace, trace.digs and hollows_outside(block) or {}, by_block[block].indices)
			end
		end
	end
	spare_what_goes_on(land, by_block)
	table.sort(found, function(one, other)
		return one.block.origin.y > other.block.origin.y
	end)
	return found
end

return strays
