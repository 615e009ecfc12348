# yaml-language-server: $schema=../../generated/override.schema.json
data_source: account
description: The account that the API token belongs to, and what the token may do.
read: { get: whoami }
ignore: [wallet]
attributes:
  email: { field: account.email, description: "The email address of the account's owner, which identifies the account." }
  suspended: account.suspended
  user_email: { field: user.email, description: The email address of the token's creator. }
  token_id: token.hashed_id
  token_description: token.description
  read_only: token.read_only
