-- The land around a new chunk, beside what the maps have built there. Each mapblock is read when it is first needed.

local import = ... ---@type imagemap.Import
local blocks = import("shared/blocks") ---@type imagemap.blocks
local emerge = import("shared/emerge") ---@type imagemap.emerge
local writes = import("shared/chunks/writes") ---@type imagemap.writes

---@class imagemap.land
local land = {}

---@class imagemap.BuiltBlock
---@field origin imagemap.Pos
---@field found integer[] Content ids, as they were when it was first read.
---@field expected integer[] With `ignore` where no map owns the node.
---@field param2s integer[] Of the expected nodes.
---@field departures integer[] The indices of owned nodes that are not as expected.
---@field edited imagemap.Area? Where someone has changed it so lately that `expected` does not show it.
---@field builders imagemap.Builder[]

---@class imagemap.Land
---@field may_be_built fun(origin: imagemap.Pos): boolean Much quicker than `built`.
---@field built fun(x: number, y: number, z: number): imagemap.BuiltBlock?
---@field node fun(x: number, y: number, z: number): integer, integer? What is there, and what a map expects.

local IGNORE = core.CONTENT_IGNORE

---@type integer[]
local UNOWNED = {}
for index = 1, blocks.NODES do
	UNOWNED[index] = IGNORE
end

---@param builders imagemap.Builder[]
---@param origin imagemap.Pos
---@return imagemap.BuiltBlock?
local function compare(builders, origin)
	local manip = core.get_voxel_manip(origin, origin)
	local found, own, departures = manip:get_data(), {}, {}
	manip:set_data(UNOWNED)
	for _, builder in ipairs(builders) do
		if blocks.touches(builder.reaches, blocks.area(origin)) and builder.stamp_expected(manip, origin) then
			own[#own + 1] = builder
		end
	end
	if #own == 0 then
		return nil
	end
	local expected = manip:get_data()
	for index = 1, blocks.NODES do
		if expected[index] ~= found[index] and expected[index] ~= IGNORE then
			departures[#departures + 1] = index
		end
	end
	return {
		origin = origin, found = found, expected = expected, param2s = manip:get_param2_data(),
		departures = departures, edited = writes.waiting_in(origin), builders = own,
	}
end

---@param builders imagemap.Builder[]
---@param reaches imagemap.Area[]
---@param unbuilt imagemap.Pos[] The mapblocks that the generator has just made.
---@return imagemap.Land
function land.new(builders, reaches, unbuilt)
	---@type table<number, imagemap.BuiltBlock|false?>
	local known = {}
	for _, origin in ipairs(unbuilt) do
		known[blocks.key(origin.x, origin.y, origin.z)] = false
	end

	local function may_be_built(origin)
		if known[blocks.key(origin.x, origin.y, origin.z)] == false or not blocks.touches(reaches, blocks.area(origin)) then
			return false
		end
		emerge.load_existing(origin, origin)
		return blocks.is_generated(origin, core.get_node)
	end

	local function built(x, y, z)
		local key = blocks.key(x, y, z)
		if known[key] == nil then
			local origin = blocks.origin(x, y, z)
			known[key] = may_be_built(origin) and compare(builders, origin) or false
		end
		return known[key] or nil
	end

	local function node(x, y, z)
		local block, index = built(x, y, z), blocks.index(x, y, z)
		if not block then
			local is_known, id = pcall(core.get_content_id, core.get_node(vector.new(x, y, z)).name)
			return is_known and id or core.CONTENT_UNKNOWN, nil
		end
		return block.found[index], block.expected[index] ~= IGNORE and block.expected[index] or nil
	end

	return { may_be_built = may_be_built, built = built, node = node }
end

return land
