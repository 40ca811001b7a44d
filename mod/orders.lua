-- Starts the job for an order: a new one, or the one that the server was stopped in.

local import = ... ---@type imagemap.Import
local build = import("build") ---@type imagemap.build
local change = import("change") ---@type imagemap.change
local failure = import("failure") ---@type imagemap.failure
local jobs = import("jobs") ---@type imagemap.jobs
local pack = import("pack") ---@type imagemap.pack
local rewrite = import("rewrite") ---@type imagemap.rewrite
local session = import("session") ---@type imagemap.session
local text = import("text") ---@type imagemap.text
local watch = import("watch") ---@type imagemap.watch

local S = core.get_translator("imagemap")

---@class imagemap.orders
local orders = {}

local OTHER_JOBS = { build = build, pack = pack }

---@param order imagemap.Order
---@param callback imagemap.JobCallback?
local function start(order, callback)
	jobs.start(order.caller.name, (OTHER_JOBS[order.action.verb] or change).work(order), callback)
end

---Raises whatever can be refused at once.
---@param hand_over fun(world: imagemap.World): imagemap.Order, string?
---@param callback imagemap.JobCallback?
function orders.give(hand_over, callback)
	local world = session.require_world()
	jobs.require_idle()
	local order = failure.check(hand_over(world))
	watch.give_way()
	start(order, function(ok, message, question)
		if question then
			watch.stop()
		elseif order.manner.watch then
			watch.begin(order.caller.name or "", ok)
		end
		if callback then
			callback(ok, message, question)
		end
	end)
end

session.on_open(function()
	local world = session.require_world()
	local order, problem = world:resume()
	if problem then
		text.log("warning", "An interrupted job cannot go on: " .. problem)
		jobs.last_error = problem
	end
	if order then
		start(order)
	elseif failure.check(world:is_unfinished()) then
		jobs.start(nil, {
			label = S("Finishing an interrupted job"),
			run = function(job)
				rewrite.catch_up(job)
				return S("Finished an interrupted job.")
			end,
			recover = rewrite.roll_back,
		})
	end
end)

return orders
