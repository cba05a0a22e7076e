-- Mail from the game.

---@class Attachment
---@field item string
---@field count integer? 1 if it is left out.
---@field instance InstanceFields? It makes one instance with these fields.

---@class Letter It needs "to" or "id", and a subject, a text or goods.
---@field to string? The name of any character, online or not.
---@field id Id? A character of this shard.
---@field from string? What the game calls itself, such as "The Mayor".
---@field subject string? One line of up to 64 characters.
---@field text string? Up to 500 characters.
---@field gold integer?
---@field items Attachment[]? Up to 12. Gold counts as one of those.

---@class MailResultEvent
---@field id Id? The character that the reply is for, or nil if it is for the realm.
---@field name string
---@field data any
---@field ok boolean Whether the letter is in its mailbox.
---@field refusal string? "no_such_character", "mailbox_full", "ignoring" or "server_error".

---@overload fun(event: "mail_result", name: string, handler: fun(event: MailResultEvent): false?)
---@param event string
---@param handler fun(event: table): any
function game.on(event, handler) end

---Sends a letter, whose goods are made when they are taken. The world needs the table [mail].
---@param letter Letter
---@param reply Reply? For the event "mail_result".
---@return boolean sent
---@return string? refusal "muted", "saves_behind", "busy" or "target_gone".
function game.mail(letter, reply) end
