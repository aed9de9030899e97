summary: A daemon could not manage a Windows run account.
title: The {{ daemon }} could not manage a Windows run account
meaning: Making or removing the account that a job runs under failed.
impact: Usually none.
advice: Check the rights of the condor service.
messages:
  - log: any
    pattern: dynuser(?:::\w++(?:\(\))?)?:? .*?(?:[Ff]ailed|[Uu]nable|[Ee]rror)
    sample: 'dynuser: LsaRemoveAccountRights Failed winerr=87l'
severity: info
