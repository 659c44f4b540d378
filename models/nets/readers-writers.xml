<?xml version="1.0" encoding="UTF-8"?>
<property-set xmlns="http://mcc.lip6.fr/">
  <property>
    <id>one-writer</id>
    <formula><all-paths><globally><integer-le>
      <tokens-count><place>writing</place></tokens-count>
      <integer-constant>1</integer-constant>
    </integer-le></globally></all-paths></formula>
  </property>
  <property>
    <id>readers-progress</id>
    <formula><all-paths><globally><finally>
      <is-fireable><transition>start_read</transition></is-fireable>
    </finally></globally></all-paths></formula>
  </property>
</property-set>
