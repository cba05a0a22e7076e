package store

// personalTable says what a table holds about players, for the export and the deletion of an account.
type personalTable struct {
	name string
	// key is the columns of its primary key, which are numbers or texts.
	key []string
	// texts is the columns in which a deletion replaces names.
	texts []personalText
	// owner, if set, is a column with the id of a character. An export has the columns in exported of its rows.
	owner    string
	exported []string
}

// personalText is a column that may hold names, and the method that takes them out of one of its values.
type personalText struct {
	column string
	forget func(n *Names, text string) string
}

// personalTables has every table in which a name can outlast its character, or that belongs in an export. A character's
// own rows are removed as it is deleted, which comes first.
var personalTables = []personalTable{
	charactersTable,
	{name: "accounts", key: []string{"id"}, texts: []personalText{{"ban_reason", (*Names).words}}},
	{name: "bot_metrics", key: []string{"id"}, texts: []personalText{
		{"name", (*Names).character}, {"detail", (*Names).character},
	}},
	{name: "feed", key: []string{"id"}, texts: []personalText{{"data", (*Names).feedEntry}}},
	{name: "holdings", key: []string{"id"}, texts: []personalText{{"goods", (*Names).goods}},
		owner: "source", exported: []string{"goods"}},
	{name: "listings", key: []string{"id"}, owner: "seller_id", exported: []string{"item", "price", "expires"}},
	{name: "mail", key: []string{"id"}, texts: []personalText{
		// A letter's words stay, or a player who is called "the" could spoil everyone's mail.
		{"sender", (*Names).character}, {"promised", (*Names).goods},
	}, owner: "recipient_id", exported: []string{"sender", "subject", "body", "promised", "sent"}},
	{name: "outcomes", key: []string{"id"}, texts: []personalText{{"data", (*Names).body}}},
	{name: "staff_log", key: []string{"id"}, texts: []personalText{
		{"actor", (*Names).account}, {"request", (*Names).request}, {"body", (*Names).body},
		{"outcome", (*Names).outcome},
	}},
}

var charactersTable = personalTable{name: "characters", key: []string{"name_key"}, texts: []personalText{
	{"contacts", (*Names).contacts}, {"items", (*Names).goods}, {"containers", (*Names).containers},
}}
