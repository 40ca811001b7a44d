-- VoxeLibre has no biomes in a singlenode world, and its animals appear only in a biome that they like.

local import = ... ---@type imagemap.Import
local mapgen = import("shared/mapgen") ---@type imagemap.mapgen

core.register_on_mods_loaded(function()
	local mobs = rawget(_G, "mcl_mobs") or {}
	if mobs.register_custom_biomecheck and not mobs.custom_biomecheck and mapgen.is_singlenode() then
		mobs.register_custom_biomecheck(function()
			return "Plains"
		end)
	end
end)
