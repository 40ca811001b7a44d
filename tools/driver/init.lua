-- Runs the Lua that tools/src/server.rs leaves in the world folder, and writes back the result.

local folder = core.get_worldpath() .. "/driver/"

---What the scripts can call, besides the engine. Each runs as a coroutine.
local helpers = setmetatable({}, { __index = _G })

-- The longest job of the benchmark takes about half of this.
local LONGEST_WAIT = 600

---Waits until a test gives something, and fails if that takes too long.
---@param seconds number
---@param test fun(): any
---@param describe (fun(): string)?
---@return any
function helpers.within(seconds, test, describe)
	local limit, result = core.get_us_time() + seconds * 1e6, test()
	while not result do
		if core.get_us_time() > limit then
			error("it never happened: " .. (describe and describe() or ""))
		end
		coroutine.yield()
		result = test()
	end
	return result
end

---@param test fun(): any
---@return any
function helpers.wait_for(test)
	return helpers.within(LONGEST_WAIT, test)
end

---Follows one of the engine's timers, each of which fires at most once in a server step.
---@param setting string
---@param times integer
local function await_timer(setting, times)
	local interval, elapsed = tonumber(core.settings:get(setting)), 0
	while times > 0 do
		elapsed = elapsed + coroutine.yield()
		if elapsed >= interval then
			elapsed, times = elapsed - interval, times - 1
		end
	end
	coroutine.yield()
end

---Waits until the engine has moved its liquids so many times.
---@param times integer
function helpers.flow(times)
	await_timer("liquid_update", times)
end

---Waits until the game time, which is in whole seconds, shows that the world has run.
function helpers.await_later_time()
	local now = core.get_gametime()
	helpers.wait_for(function()
		return core.get_gametime() > now
	end)
end

---Waits until the engine has saved what is there now.
function helpers.await_save()
	await_timer("server_map_save_interval", 1)
end

---@param seconds number
function helpers.sleep(seconds)
	local until_time = core.get_us_time() + seconds * 1e6
	helpers.wait_for(function()
		return core.get_us_time() >= until_time
	end)
end

---@param text string
---@return string
function helpers.in_english(text)
	return (text:gsub("\27%(T@[%w_]+%)", ""):gsub("\27[EF]", ""))
end

---Types a line as the server's admin would, through the engine's own handling of chat.
---@param line string
---@param name string?
---@return string replies Everything that was said back, once any job has ended.
function helpers.chat(line, name)
	name = name or "admin"
	local replies, send = {}, core.chat_send_player
	core.chat_send_player = function(to, text)
		replies[#replies + 1] = to == name and text or nil
		send(to, text)
	end
	for _, callback in ipairs(core.registered_on_chat_messages) do
		if callback(name, line) then
			break
		end
	end
	helpers.wait_for(function()
		return not (rawget(_G, "imagemap") and imagemap.status().busy)
	end)
	core.chat_send_player = send
	return helpers.in_english(table.concat(replies, "\n"))
end

---Gives the next thing that anyone is told.
---@param cause fun()
---@return string
function helpers.heard(cause)
	local said, send = nil, core.chat_send_player
	core.chat_send_player = function(_, line)
		said = said or line
	end
	cause()
	local text = helpers.within(60, function()
		return said
	end)
	core.chat_send_player = send
	return helpers.in_english(text)
end

---Gives a subcommand as the console would, and does not wait for its job.
---@param line string
---@return boolean accepted
---@return string reply
function helpers.command(line)
	local accepted, reply = core.registered_chatcommands.imagemap.func("admin", line)
	return accepted, helpers.in_english(reply)
end

---While someone joins, a job takes short steps, so each of its stages shows.
function helpers.shorten_steps()
	for _, callback in ipairs(core.registered_on_prejoinplayers) do
		callback("friend", "127.0.0.1")
	end
end

---@param percent integer
function helpers.until_rebuilt(percent)
	helpers.wait_for(function()
		assert(imagemap.status().busy, "the job is over")
		return tonumber(select(2, helpers.command("status")):match("Rebuilding.* (%d+)%%") or 0) >= percent
	end)
end

---@param min imagemap.Pos
---@param max imagemap.Pos
---@return number microseconds
function helpers.emerge(min, max)
	local started, ended, cancelled = core.get_us_time(), nil, false
	core.emerge_area(min, max, function(_, action, remaining)
		cancelled = cancelled or action == core.EMERGE_CANCELLED
		ended = remaining == 0 and core.get_us_time() or nil
	end)
	helpers.wait_for(function()
		return ended
	end)
	return ended - started + (cancelled and helpers.emerge(min, max) or 0)
end

-- Reused, because a table of this size takes longer to make than to fill.
local ids, lights, param2s = {}, {}, {}
-- An older engine frees a VoxelManip only as garbage, and collecting that takes longer than reading a small area.
local MOST_NODES_AS_GARBAGE = 4e6
local nodes_as_garbage = 0

---Every node of an area as `count name light param2` runs, with X fastest, then Y, then Z.
---@param min imagemap.Pos
---@param max imagemap.Pos
---@return string
function helpers.dump(min, max)
	local lines = {}
	local count, id, light, param2 = 0, -1, -1, -1
	local names = {}
	local function end_run()
		if count > 0 then
			names[id] = names[id] or core.get_name_from_content_id(id)
			lines[#lines + 1] = ("%d %s %d %d"):format(count, names[id], light, param2)
		end
	end
	for first = min.z, max.z, 16 do
		local last = math.min(first + 15, max.z)
		local manip = core.get_voxel_manip(vector.new(min.x, min.y, first), vector.new(max.x, max.y, last))
		local low, high = manip:get_emerged_area()
		ids, lights, param2s = manip:get_data(ids), manip:get_light_data(lights), manip:get_param2_data(param2s)
		local area = VoxelArea:new({ MinEdge = low, MaxEdge = high })
		for z = first, last do
			for y = min.y, max.y do
				local start = area:index(min.x, y, z)
				for index = start, start + max.x - min.x do
					if ids[index] ~= id or lights[index] ~= light or param2s[index] ~= param2 then
						end_run()
						count, id, light, param2 = 0, ids[index], lights[index], param2s[index]
					end
					count = count + 1
				end
			end
		end
		nodes_as_garbage = nodes_as_garbage + area:index(high.x, high.y, high.z)
		if nodes_as_garbage > MOST_NODES_AS_GARBAGE then
			nodes_as_garbage = 0
			collectgarbage()
		end
	end
	end_run()
	return table.concat(lines, "\n")
end

---A line for each node with metadata, and each sapling, with its fields, inventory and timer.
---@param min imagemap.Pos
---@param max imagemap.Pos
---@return string
function helpers.dump_extras(min, max)
	local lines, seen, places = {}, {}, core.find_nodes_with_meta(min, max)
	for y = min.y, max.y, 16 do
		local low, high = vector.new(min.x, y, min.z), vector.new(max.x, math.min(y + 15, max.y), max.z)
		for _, pos in ipairs(core.find_nodes_in_area(low, high, { "group:sapling" })) do
			places[#places + 1] = pos
		end
	end
	for _, pos in ipairs(places) do
		local meta, timer, parts = core.get_meta(pos), core.get_node_timer(pos), {}
		local contents = meta:to_table() or {}
		for key, value in pairs(contents.fields) do
			parts[#parts + 1] = key .. "=" .. value:gsub("[^ -~]", string.byte)
		end
		for list, stacks in pairs(contents.inventory) do
			for slot, stack in ipairs(stacks) do
				parts[#parts + 1] = ("%s %d/%d %s"):format(list, slot, meta:get_inventory():get_width(list), stack:to_string())
			end
		end
		parts[#parts + 1] = timer:is_started() and ("timer %g %g"):format(timer:get_timeout(), timer:get_elapsed()) or nil
		table.sort(parts)
		local line = core.pos_to_string(pos) .. " " .. table.concat(parts, "; ")
		lines[#lines + 1], seen[line] = #parts > 0 and not seen[line] and line or nil, true
	end
	table.sort(lines)
	return table.concat(lines, "\n")
end

core.after(0, function()
	helpers.was_busy_at_start = rawget(_G, "imagemap") and imagemap.status().busy
end)

---Whole or not at all, and without the wait for the disk that the engine's own way has.
---@param answer string
local function write_answer(answer)
	local file = assert(io.open(folder .. "partial", "wb"))
	file:write(answer)
	file:close()
	os.rename(folder .. "partial", folder .. "answer.json")
end

local script ---@type thread?

core.register_globalstep(function(seconds)
	local file = not script and io.open(folder .. "request.lua")
	if file then
		local source = file:read("*a")
		file:close()
		os.remove(folder .. "request.lua")
		script = coroutine.create(function()
			return setfenv(assert(loadstring(source, "request")), helpers)()
		end)
	end
	if script then
		local ok, value = coroutine.resume(script, seconds)
		if coroutine.status(script) == "dead" then
			-- A dump is far too long for the engine's JSON writer to be quick.
			local is_text = ok and type(value) == "string" and #value > 1e4
			local answer = ok and { ok = true, value = value } or { error = debug.traceback(script, tostring(value)) }
			script = nil
			write_answer(is_text and "=" .. value or assert(core.write_json(answer)))
		end
	end
end)
