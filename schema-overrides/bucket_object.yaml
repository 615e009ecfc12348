# yaml-language-server: $schema=../generated/override.schema.json
resource: bucket_object
description: A file in a bucket, of at most 5 GB. It is uploaded again when its content changes on either side, unless `ignore_changes` names `content` or `source`. The plan warns before it overwrites an object that this resource did not upload.
parent: { resource: bucket, attribute: bucket_id }
id: key
known_as: [key]
read: { list: listObjects.objects }
send: { prefix: { folder_of: [key] } }
update: { operation: startObjectUpload, on: [sha256, content_type] }
delete: { operation: deleteObjects, send: { keys: { list_of: [key] }, prefixes: [] }, errors: [failed] }
payload: { text: content, file: source, digest: sha256, trigger: source_hash }
wait_out: [isn't ready]
ignore: [name]
checks:
  - either: [content, source]
  - only_for_a_file: { trigger: source_hash, text: content }
  - names_a_file: { file: source, text: content }
attributes:
  key: { replace: true }
  content: { type: string, mode: optional, description: The content as text. Conflicts with `source`. Null in state while the object holds other content. }
  source: { type: string, mode: optional, description: The path of a file to upload. Conflicts with `content`. Null in state while the file and the object differ. }
  source_hash:
    type: string
    mode: optional
    description: >-
      For a file that the same apply builds, any value that changes with each build, such as the id of the resource that builds it.
      While it is set, plans go by this value and do not compare the file, which need not exist until it is uploaded.
  content_type:
    default: &guess { guessed_content_type: [key] }
    derive: *guess
    description: The media type that the object is served with. Guessed from the key's extension if unset.
  sha256: { type: string, description: The SHA-256 of the uploaded content. Null once the object was changed elsewhere. Known only after apply when a `source` is to be uploaded. }
  size: { mode: computed }
  last_modified: { type: string, changes_with: [sha256, content_type] }
