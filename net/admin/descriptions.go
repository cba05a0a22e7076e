package admin

// description says who may use a route, and what OpenAPI cannot tell from its types.
type description struct {
	scope string
	// id is its operationId, which generated clients name a method after.
	id, summary string
	// needs lists the fields of its body that may not be left out. For a GET it lists the parameters that the query may
	// have.
	needs string
}

// descriptions has each route, by its pattern.
var descriptions = map[string]description{
	"GET /api/status":                    {scopeRead, "getStatus", "List the nodes, and the shards with their load", ""},
	"GET /api/who":                       {scopeRead, "listOnline", "List the characters in the world", "map"},
	"GET /api/characters/{name}":         {scopeRead, "getCharacter", "Show a character, online or not", ""},
	"GET /api/residents":                 {scopeRead, "getResidents", "Show how many bots live in the server", ""},
	"GET /api/world":                     {scopeRead, "getWorld", "List the maps and their exits", ""},
	"GET /api/history":                   {scopeRead, "getHistory", "List the latest samples of the load", ""},
	"GET /api/flows":                     {scopeRead, "getFlows", "Count the handoffs between maps", ""},
	"GET /api/script-errors":             {scopeRead, "listScriptErrors", "List the latest failures of scripts", ""},
	"GET /api/maps/{map}":                {scopeRead, "getMap", "Get a map as the protocol encodes it", ""},
	"GET /api/maps/{map}/shards":         {scopeRead, "getShards", "Show the size of a map", ""},
	"GET /api/maps/{map}/shards/{shard}": {scopeRead, "listEntities", "List what is in a shard", ""},

	"GET /api/leaderboards":         {scopeRead, "listLeaderboards", "List the world's leaderboards", ""},
	"GET /api/leaderboards/{board}": {scopeRead, "getLeaderboard", "Read a leaderboard", "from count character around"},

	onName + "give": {scopeGive, "give", "Give items or gold to a character, online or not", "item"},
	onName + "mail": {scopeGive, "mail", "Send a letter with text, gold or items to a character", ""},

	onName + "teleport":    {scopeCharacters, "teleport", "Move a character, even to a full map", "map x y"},
	onName + "summon":      {scopeCharacters, "summon", "Bring a character to another", "to"},
	onName + "spawn":       {scopeCharacters, "spawn", "Make mobs where a character stands", "mob"},
	onName + "kill":        {scopeCharacters, "kill", "Kill a character", ""},
	onName + "kill-target": {scopeCharacters, "killTarget", "Kill the mob that a character has selected", ""},
	onName + "revive":      {scopeCharacters, "revive", "Revive a character where it is", ""},

	onName + "kick":      {scopeModerate, "kick", "Log a character out", ""},
	onName + "ban":       {scopeModerate, "ban", "Ban a character's account, and disconnect its clients", ""},
	onName + "unban":     {scopeModerate, "unban", "Lift the ban on a character's account", ""},
	onName + "mute":      {scopeModerate, "mute", "Stop a character's account from chatting", ""},
	onName + "unmute":    {scopeModerate, "unmute", "Let a character's account speak", ""},
	"POST /api/announce": {scopeModerate, "announce", "Send a message to everyone in the world", "text"},
	"GET /api/log":       {scopeModerate, "readStaffLog", "List the latest entries of the staff's log", "count filter"},

	"POST /api/accounts":   {scopeAccounts, "createAccount", "Make an account", "name"},
	onAccount + "password": {scopeAccounts, "resetPassword", "Give an account a new password", ""},
	onAccount + "role":     {scopeAccounts, "setRole", "Make an account a player, a moderator or a gm", "role"},
	onAccount + "log-out":  {scopeAccounts, "logOutAccount", "Log an account out everywhere", ""},
	onAccount + "delete":   {scopeAccounts, "deleteAccount", "Delete an account with its characters", ""},

	"GET /api/accounts/{account}/export": {scopeAccounts, "exportAccount", "Get all of an account's data", ""},

	"POST /api/reload":           {scopeOperate, "reload", "Read the settings and the world again", ""},
	"POST /api/drain":            {scopeOperate, "drainNode", "Begin to empty a node", ""},
	"POST /api/undrain":          {scopeOperate, "undrainNode", "Call off the drain of a node", ""},
	"POST /api/maps/{map}/drain": {scopeOperate, "drainShards", "Empty and close one shard of a map, or all", ""},
	"PUT /api/maps/{map}/shards": {scopeOperate, "setShards", "Set a map's shards until the next reload", ""},
	"PUT /api/residents":         {scopeOperate, "setResidents", "Set the residents until the next reload", "count"},

	"GET /api/game/{route}":  {scopeGame, "getGameRoute", "Ask one of the game's own routes, which changes nothing", ""},
	"POST /api/game/{route}": {scopeGame, "postGameRoute", "Call one of the game's own routes", ""},
	onName + "game/{route}":  {scopeGame, "postCharacterRoute", "Call one of those for a character, online or not", ""},

	"GET /api/tokens":                 {noScope, "listTokens", "List the named tokens", ""},
	"POST /api/tokens":                {noScope, "createToken", "Make a token with a name and scopes", "name scopes"},
	"POST /api/tokens/{token}/revoke": {noScope, "revokeToken", "Revoke a token by its name", ""},

	"GET /api/openapi.json": {anyScope, "getOpenAPI", "Get this description", ""},
	metricsPattern:          {scopeMetrics, "getMetrics", "Get this node's metrics, as Prometheus reads them", ""},
}

const (
	onName, onAccount = "POST /api/characters/{name}/", "POST /api/accounts/{account}/"
	metricsPattern    = "GET /metrics"
)
