-- The job that writes a map as a pack.

local import = ... ---@type imagemap.Import
local failure = import("failure") ---@type imagemap.failure
local session = import("session") ---@type imagemap.session

local S = core.get_translator("imagemap")

---@class imagemap.pack
local pack = {}

---@param job imagemap.Job
---@return string
local function run(job)
	local packing = failure.check(session.require_world():poll_pack())
	while not packing.packed do
		job.fraction = packing.fraction
		job.wait()
		packing = failure.check(session.require_world():poll_pack())
	end
	failure.check(session.require_world():drop_order())
	return S("Packed \"@1\" into @2. Copy that folder into the mods folder on any system, and enable it in a new world.",
		packing.packed.name, packing.packed.path)
end

---@return imagemap.Work
function pack.work()
	return {
		label = S("Packing"),
		run = run,
		recover = function()
			failure.check(session.require_world():drop_order())
			return S("Nothing was changed.")
		end,
	}
end

return pack
