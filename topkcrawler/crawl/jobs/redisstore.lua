-- The operations of redisstore.py. Redis runs each as one step, so a kill cannot leave one half done.
--
-- KEYS[1] is the set of fingerprints. The other keys start with KEYS[2] and a colon:
--   version          of this layout
--   tickets          the last ticket given out
--   entries          hash: ticket -> priority, paced, server and payload, a line each
--   server:NAME      sorted set: the server's waiting tickets, best first
--   turns            list: the servers that have waiting tickets
--   lease:NAME       the one worker that may ask a paced server; it expires
--   workers          sorted set: each worker, by the time at which it counts as dead
--   held:WORKER      set: its tickets
--   postponed        set: tickets that failed, and wait for the next run
--   spent            hash: site -> pages of its budget
--   refundable:WORKER  hash: site -> the part of those that is for tickets which it holds
--   feeds            set: the files that workers have written

local operation, worker, timeout, args = ARGV[1], ARGV[2], tonumber(ARGV[3]), cjson.decode(ARGV[4])
local call = redis.call
-- With many workers, most servers may be leased to others. Looking at all would hold Redis up.
local MOST_TURNS = 200
local LEASE_MILLISECONDS = 2000

local function key(...)
  return table.concat({KEYS[2], ...}, ":")
end

local function now()
  local time = call("TIME")
  return time[1] + time[2] / 1e6
end

local function as_set(list)
  local set = {}
  for _, member in ipairs(list) do set[member] = true end
  return set
end

local function entry_of(ticket)
  return string.match(call("HGET", key("entries"), ticket) or "", "^([^\n]*)\n([^\n]*)\n([^\n]*)\n(.*)")
end

local function queue(ticket)
  local priority, _, server = entry_of(ticket)
  if not server then return end
  if call("EXISTS", key("server", server)) == 0 then call("RPUSH", key("turns"), server) end
  call("ZADD", key("server", server), -priority, ticket)
end

local function queue_all(set)
  local tickets = call("SMEMBERS", set)
  for _, ticket in ipairs(tickets) do queue(ticket) end
  call("DEL", set)
  return #tickets
end

local function dismiss(name)
  local refunds = call("HGETALL", key("refundable", name))
  for i = 1, #refunds, 2 do call("HINCRBY", key("spent"), refunds[i], -refunds[i + 1]) end
  call("DEL", key("refundable", name))
  call("ZREM", key("workers"), name)
  return queue_all(key("held", name))
end

local function dismiss_the_dead()
  local returned = 0
  for _, name in ipairs(call("ZRANGEBYSCORE", key("workers"), "-inf", now())) do
    returned = returned + dismiss(name)
  end
  return returned
end

local function stay_alive()
  call("ZADD", key("workers"), now() + timeout, worker)
end

local function may_ask(server)
  local holder = call("GET", key("lease", server))
  return not holder or holder == worker
end

local function lease(server, milliseconds)
  call("SET", key("lease", server), worker, "PX", LEASE_MILLISECONDS + milliseconds)
end

local function unfinished()
  return call("HLEN", key("entries")) - call("SCARD", key("postponed"))
end

local operations = {}

function operations.join()
  call("SETNX", key("version"), args.version)
  local version = tonumber(call("GET", key("version")))
  if version > args.version then return {version, 0, 0} end
  dismiss_the_dead()
  if call("EXISTS", key("workers")) == 0 then queue_all(key("postponed")) end
  stay_alive()
  return {version, unfinished(), call("EXISTS", key("tickets"))}
end

function operations.add()
  if args.fingerprint ~= "" and call("SADD", KEYS[1], args.fingerprint) == 0 then return 0 end
  -- Equal scores are ordered as text, so the zeros make the first found the first fetched.
  local ticket = string.format("%015d", call("INCR", key("tickets")))
  call("HSET", key("entries"), ticket, args.entry)
  queue(ticket)
  return 1
end

function operations.take()
  local busy = as_set(args.busy)
  for _ = 1, math.min(call("LLEN", key("turns")), MOST_TURNS) do
    local server = call("LPOP", key("turns"))
    local ticket = not busy[server] and may_ask(server) and call("ZPOPMIN", key("server", server))[1]
    if call("EXISTS", key("server", server)) == 1 then call("RPUSH", key("turns"), server) end
    if ticket then
      local _, paced, _, payload = entry_of(ticket)
      if paced == "1" then lease(server, 0) end
      call("SADD", key("held", worker), ticket)
      stay_alive()
      return {ticket, payload}
    end
  end
  return false
end

function operations.spend()
  if tonumber(call("HGET", key("spent"), args.site) or 0) >= args.budget then return 0 end
  call("HINCRBY", key("refundable", worker), args.site, 1)
  return call("HINCRBY", key("spent"), args.site, 1)
end

function operations.checkpoint()
  local done, postponed, held = as_set(args.done), as_set(args.postponed), as_set(args.held)
  -- A worker that was taken for dead no longer has its old tickets here, so its word on them is not taken.
  for _, ticket in ipairs(call("SMEMBERS", key("held", worker))) do
    if not held[ticket] then
      call("SREM", key("held", worker), ticket)
      if done[ticket] then
        call("HDEL", key("entries"), ticket)
      elseif postponed[ticket] then
        call("SADD", key("postponed"), ticket)
      else
        -- The reply that gave it out never arrived.
        queue(ticket)
      end
    end
  end
  for _, site in ipairs(call("HKEYS", key("refundable", worker))) do
    local most = args.refundable[site]
    if not most then
      call("HDEL", key("refundable", worker), site)
    elseif most < tonumber(call("HGET", key("refundable", worker), site)) then
      call("HSET", key("refundable", worker), site, most)
    end
  end
  for server, milliseconds in pairs(args.paced) do
    if may_ask(server) then lease(server, milliseconds) end
  end
  stay_alive()
  local returned = dismiss_the_dead()
  return {returned, unfinished(), call("EXISTS", key("tickets"))}
end

function operations.new_feed()
  return call("SADD", key("feeds"), args.path)
end

function operations.leave()
  return dismiss(worker)
end

return operations[operation]()
