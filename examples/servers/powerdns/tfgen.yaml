tfgen: 1
openapi: spec.json
resources:
  zone_metadata:
    # Metadata that was deleted reads as an empty list.
    read: {gone: [200]}
  zone_cryptokey:
    attributes:
      # A key with no partner does both jobs.
      keytype: {synonyms: {ksk: csk, zsk: csk}}
