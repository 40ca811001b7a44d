-- The node that each game has for each role.

---@class imagemap.palette
local palette = {}

---The first name that the game has is used. The order is: the engine's alias, minetest_game, Mineclonia,
---VoxeLibre where it differs, and devtest. Games owe only the aliases for stone and water.
---@type table<string, string>
palette.CANDIDATES = {
	air = "air",
	stone = "mapgen_stone default:stone mcl_core:stone basenodes:stone",
	water = "mapgen_water_source default:water_source basenodes:water_source mapgen_river_water_source",
	river_water = "mapgen_river_water_source default:river_water_source basenodes:river_water_source",

	grass = "mapgen_dirt_with_grass default:dirt_with_grass mcl_core:dirt_with_grass basenodes:dirt_with_grass",
	dirt = "mapgen_dirt default:dirt mcl_core:dirt basenodes:dirt",
	sand = "mapgen_sand default:sand mcl_core:sand basenodes:sand",
	gravel = "mapgen_gravel default:gravel mcl_core:gravel basenodes:gravel",
	snow = "mapgen_snowblock default:snowblock mcl_core:snowblock basenodes:snowblock",
	ice = "default:ice mcl_core:packed_ice basenodes:ice",
	lava = "mapgen_lava_source default:lava_source mcl_core:lava_source basenodes:lava_source",
	forest_floor = "default:dirt_with_coniferous_litter mcl_core:podzol",
	dry_grass = "default:dirt_with_dry_grass mcl_core:coarse_dirt",
	marsh = "default:dirt_with_rainforest_litter mcl_core:podzol",
	mud = "default:dirt mcl_mud:mud",
	paving = "default:stone_block mcl_core:stone_smooth",
	road = "default:cobble mcl_colorblocks:concrete_grey",
	path = "default:gravel mcl_core:grass_path",
	farmland = "farming:soil mcl_farming:soil",
	furrow = "default:dry_dirt mcl_core:coarse_dirt",

	oak_trunk = "mapgen_tree default:tree mcl_trees:tree_oak mcl_core:tree basenodes:tree",
	oak_leaves = "mapgen_leaves default:leaves mcl_trees:leaves_oak mcl_core:leaves basenodes:leaves",
	birch_trunk = "default:aspen_tree mcl_trees:tree_birch mcl_core:birchtree",
	birch_leaves = "default:aspen_leaves mcl_trees:leaves_birch mcl_core:birchleaves",
	pine_trunk = "mapgen_pine_tree default:pine_tree mcl_trees:tree_spruce mcl_core:sprucetree",
	pine_needles = "mapgen_pine_needles default:pine_needles mcl_trees:leaves_spruce mcl_core:spruceleaves",
	acacia_trunk = "default:acacia_tree mcl_trees:tree_acacia mcl_core:acaciatree",
	acacia_leaves = "default:acacia_leaves mcl_trees:leaves_acacia mcl_core:acacialeaves",
	swamp_trunk = "mapgen_jungletree default:jungletree mcl_trees:tree_jungle mcl_core:jungletree",
	swamp_leaves = "mapgen_jungleleaves default:jungleleaves mcl_trees:leaves_jungle mcl_core:jungleleaves",
	bush_stem = "default:bush_stem mcl_trees:tree_oak mcl_core:tree",
	bush_leaves = "default:bush_leaves mcl_trees:leaves_oak mcl_core:leaves",
	dry_leaves = "default:acacia_bush_leaves mcl_trees:leaves_acacia mcl_core:acacialeaves",

	short_grass = "default:grass_2 mcl_flowers:tallgrass",
	tall_grass = "default:grass_5 mcl_flowers:tallgrass",
	dry_tuft = "default:dry_grass_4 mcl_flowers:tallgrass",
	dune_grass = "default:marram_grass_2 mcl_core:deadbush",
	fern = "default:fern_2 mcl_flowers:fern",
	sedge = "default:junglegrass mcl_flowers:fern",
	reed = "default:papyrus mcl_core:reeds",
	dead_bush = "default:dry_shrub mcl_core:deadbush",
	brown_mushroom = "flowers:mushroom_brown mcl_mushrooms:mushroom_brown",
	red_mushroom = "flowers:mushroom_red mcl_mushrooms:mushroom_red",
	red_flower = "flowers:rose mcl_flowers:poppy",
	orange_flower = "flowers:tulip mcl_flowers:tulip_orange",
	yellow_flower = "flowers:dandelion_yellow mcl_flowers:dandelion",
	white_flower = "flowers:dandelion_white mcl_flowers:oxeye_daisy",
	blue_flower = "flowers:geranium mcl_flowers:cornflower mcl_flowers:blue_orchid",
	purple_flower = "flowers:viola mcl_flowers:allium",
	wheat = "farming:wheat_8 mcl_farming:wheat",
	young_wheat = "farming:wheat_4 mcl_farming:wheat_4",
	vegetables = "farming:cotton_8 mcl_farming:potato",

	cobble = "mapgen_cobble default:cobble mcl_core:cobble",
	planks = "default:wood mcl_trees:wood_oak mcl_core:wood",
	pale_planks = "default:pine_wood mcl_trees:wood_birch mcl_core:birchwood",
	brick = "default:brick mcl_core:brick_block",
	plaster = "default:silver_sandstone mcl_colorblocks:concrete_white",
	sandstone = "default:sandstonebrick mcl_core:sandstonesmooth",
	stone_brick = "default:stonebrick mcl_core:stonebrick",
	glass = "default:glass mcl_core:glass",
	door = "doors:door_wood_a mcl_doors:door_oak_b_1 mcl_doors:wooden_door_b_1",
	door_top = "doors:hidden mcl_doors:door_oak_t_1 mcl_doors:wooden_door_t_1",
	ladder = "default:ladder_wood mcl_core:ladder",
	tile_roof = "stairs:stair_desert_stonebrick mcl_stairs:stair_brick_block",
	tile_ridge = "stairs:slab_desert_stonebrick mcl_stairs:slab_brick_block",
	wood_roof = "stairs:stair_junglewood mcl_stairs:stair_spruce mcl_stairs:stair_sprucewood",
	wood_ridge = "stairs:slab_junglewood mcl_stairs:slab_spruce mcl_stairs:slab_sprucewood",
	slate_roof = "stairs:stair_stonebrick mcl_stairs:stair_stonebrick",
	slate_ridge = "stairs:slab_stonebrick mcl_stairs:slab_stonebrick",
	cream_plaster = "default:sandstone mcl_core:sandstonesmooth2",
	ochre_plaster = "default:desert_sandstone mcl_colorblocks:hardened_clay_white",
	concrete = "default:silver_sandstone_block mcl_colorblocks:concrete_silver",
	tile = "default:desert_stonebrick mcl_core:brick_block",
	shingle = "default:junglewood mcl_trees:wood_spruce mcl_core:sprucewood",
	road_slab = "stairs:slab_cobble mcl_stairs:slab_concrete_grey mcl_stairs:slab_cobble",
	paving_slab = "stairs:slab_stone_block mcl_stairs:slab_stone",
	cobble_slab = "stairs:slab_cobble mcl_stairs:slab_cobble",
	plank_slab = "stairs:slab_wood mcl_stairs:slab_oak mcl_stairs:slab_wood",
	stair = "stairs:stair_stone_block mcl_stairs:stair_stonebrick",
	rail = "carts:rail mcl_minecarts:rail_v2 mcl_minecarts:rail",
	lamp = "default:meselamp mcl_nether:glowstone",
	sign = "default:sign_wall_wood mcl_signs:wall_sign_oak mcl_signs:wall_sign",
	fence = "default:fence_wood mcl_fences:oak_fence mcl_fences:fence",
	gold = "default:goldblock mcl_core:goldblock",
	red_wool = "wool:red mcl_wool:red",
	orange_wool = "wool:orange mcl_wool:orange",
	pink_wool = "wool:pink mcl_wool:pink",
	purple_wool = "wool:violet mcl_wool:purple",
}

---Each role on the left takes the place of those on its right, in a game that has no node for them.
---The roles that are on no right side, such as flowers and doors, are left out there.
local STAND_INS = {
	water = "river_water lava",
	stone = "dirt gravel snow cobble",
	dirt = "grass sand mud farmland furrow",
	grass = "forest_floor dry_grass marsh",
	snow = "ice",
	brick = "tile gold red_wool orange_wool pink_wool purple_wool",
	gravel = "path",
	cobble = "paving road planks brick plaster sandstone stone_brick tile_roof tile_ridge slate_roof slate_ridge",
	planks = "pale_planks wood_roof wood_ridge shingle",
	plaster = "cream_plaster ochre_plaster concrete",
	oak_trunk = "birch_trunk pine_trunk acacia_trunk swamp_trunk bush_stem",
	oak_leaves = "birch_leaves pine_needles acacia_leaves swamp_leaves bush_leaves dry_leaves",
}

---@param role string
---@return string
function palette.stand_in(role)
	for stand_in, roles in pairs(STAND_INS) do
		if table.indexof(roles:split(" "), role) > 0 then
			return stand_in
		end
	end
	return "air"
end

return palette
