id: aws/datazone-regional-parameters
title: A DataZone blueprint configuration with regional parameters
provider: hashicorp/aws
types: [aws_datazone_environment_blueprint_configuration]
versions:
  - { introduced: 6.0.0, fixed: 6.4.0 }
effect: error
ordinary: true
when:
  - { attribute: regional_parameters, is: object, isNot: empty }
message: regional_parameters holds a map for each region. These releases declare it as a map of strings by mistake.
advice: The state is right as it is. Do not flatten the parameters, since the fixed releases cannot read that.
signatures:
  - [Unable to Read Previously Saved State, regional_parameters]
  - [Inappropriate value for attribute, regional_parameters, aws_datazone_environment_blueprint_configuration]
evidence:
  basis: reproduced
  note: 6.0.0, 6.1.0, 6.2.0 and 6.3.0 fail; 5.100.0, 6.4.0 and 6.46.0 read it. The changelog calls it a regression of 6.0.0.
