<!-- The labelling interface for the tasks of `regstream extract`. docs/training.md says how to use it. -->
<View>
  <Header value="$document_id"/>
  <Labels name="kind" toName="text">
    <Label value="obligation"/>
    <Label value="prohibition"/>
    <Label value="permission"/>
    <Label value="recommendation"/>
    <Label value="definition"/>
    <Label value="scope"/>
    <Label value="penalty"/>
  </Labels>
  <View style="white-space: pre-wrap">
    <Text name="text" value="$text"/>
  </View>
  <Choices name="flags" toName="text" perRegion="true" choice="multiple" showInline="true">
    <Choice value="continued"/>
    <Choice value="continues"/>
  </Choices>
  <Taxonomy name="label" toName="text" perRegion="true" leafsOnly="true" maxUsages="1" showFullPath="true">
    <Choice value="aml">
      <Choice value="definitions"><Choice value="terms"/></Choice>
      <Choice value="scope"><Choice value="application"/><Choice value="exemptions"/><Choice value="commencement"/></Choice>
      <Choice value="governance"><Choice value="board"/><Choice value="policies"/><Choice value="officer"/><Choice value="audit"/><Choice value="group"/><Choice value="staff"/></Choice>
      <Choice value="training"><Choice value="staff"/></Choice>
      <Choice value="records"><Choice value="retention"/><Choice value="content"/></Choice>
      <Choice value="outsourcing"><Choice value="diligence"/><Choice value="contracts"/><Choice value="oversight"/></Choice>
      <Choice value="licensing"><Choice value="authorisation"/><Choice value="registers"/></Choice>
      <Choice value="supervision"><Choice value="powers"/><Choice value="cooperation"/><Choice value="returns"/></Choice>
      <Choice value="enforcement"><Choice value="offences"/><Choice value="penalties"/><Choice value="confiscation"/><Choice value="appeals"/></Choice>
      <Choice value="risk"><Choice value="assessment"/><Choice value="management"/><Choice value="products"/></Choice>
      <Choice value="cdd"><Choice value="measures"/><Choice value="identification"/><Choice value="verification"/><Choice value="ownership"/><Choice value="rating"/><Choice value="simplified"/><Choice value="timing"/><Choice value="reliance"/></Choice>
      <Choice value="edd"><Choice value="measures"/><Choice value="pep"/><Choice value="countries"/><Choice value="correspondent"/></Choice>
      <Choice value="monitoring"><Choice value="transactions"/><Choice value="review"/></Choice>
      <Choice value="transfers"><Choice value="wire"/></Choice>
      <Choice value="reporting"><Choice value="suspicious"/><Choice value="threshold"/><Choice value="confidentiality"/></Choice>
      <Choice value="sanctions"><Choice value="screening"/><Choice value="freezing"/></Choice>
    </Choice>
    <Choice value="cyber">
      <Choice value="definitions"><Choice value="terms"/></Choice>
      <Choice value="scope"><Choice value="application"/><Choice value="exemptions"/><Choice value="commencement"/></Choice>
      <Choice value="governance"><Choice value="board"/><Choice value="policies"/><Choice value="officer"/><Choice value="audit"/><Choice value="group"/><Choice value="staff"/></Choice>
      <Choice value="training"><Choice value="staff"/></Choice>
      <Choice value="records"><Choice value="retention"/><Choice value="content"/></Choice>
      <Choice value="outsourcing"><Choice value="diligence"/><Choice value="contracts"/><Choice value="oversight"/></Choice>
      <Choice value="licensing"><Choice value="authorisation"/><Choice value="registers"/></Choice>
      <Choice value="supervision"><Choice value="powers"/><Choice value="cooperation"/><Choice value="returns"/></Choice>
      <Choice value="enforcement"><Choice value="offences"/><Choice value="penalties"/><Choice value="confiscation"/><Choice value="appeals"/></Choice>
      <Choice value="risk"><Choice value="assessment"/><Choice value="management"/><Choice value="products"/></Choice>
      <Choice value="security"><Choice value="access"/><Choice value="assets"/><Choice value="network"/><Choice value="data"/><Choice value="development"/><Choice value="physical"/><Choice value="monitoring"/></Choice>
      <Choice value="incident"><Choice value="response"/><Choice value="notification"/></Choice>
      <Choice value="continuity"><Choice value="planning"/><Choice value="recovery"/></Choice>
      <Choice value="testing"><Choice value="security"/></Choice>
      <Choice value="privacy"><Choice value="processing"/><Choice value="rights"/><Choice value="transfers"/></Choice>
    </Choice>
    <Choice value="finance">
      <Choice value="definitions"><Choice value="terms"/></Choice>
      <Choice value="scope"><Choice value="application"/><Choice value="exemptions"/><Choice value="commencement"/></Choice>
      <Choice value="governance"><Choice value="board"/><Choice value="policies"/><Choice value="officer"/><Choice value="audit"/><Choice value="group"/><Choice value="staff"/></Choice>
      <Choice value="training"><Choice value="staff"/></Choice>
      <Choice value="records"><Choice value="retention"/><Choice value="content"/></Choice>
      <Choice value="outsourcing"><Choice value="diligence"/><Choice value="contracts"/><Choice value="oversight"/></Choice>
      <Choice value="licensing"><Choice value="authorisation"/><Choice value="registers"/></Choice>
      <Choice value="supervision"><Choice value="powers"/><Choice value="cooperation"/><Choice value="returns"/></Choice>
      <Choice value="enforcement"><Choice value="offences"/><Choice value="penalties"/><Choice value="confiscation"/><Choice value="appeals"/></Choice>
      <Choice value="risk"><Choice value="assessment"/><Choice value="management"/><Choice value="products"/></Choice>
      <Choice value="prudential"><Choice value="capital"/><Choice value="liquidity"/><Choice value="credit"/></Choice>
      <Choice value="conduct"><Choice value="customers"/><Choice value="disclosure"/><Choice value="complaints"/><Choice value="assets"/><Choice value="markets"/></Choice>
      <Choice value="payments"><Choice value="services"/></Choice>
    </Choice>
    <Choice value="other">
      <Choice value="definitions"><Choice value="terms"/></Choice>
      <Choice value="scope"><Choice value="application"/><Choice value="exemptions"/><Choice value="commencement"/></Choice>
      <Choice value="governance"><Choice value="board"/><Choice value="policies"/><Choice value="officer"/><Choice value="audit"/><Choice value="group"/><Choice value="staff"/></Choice>
      <Choice value="training"><Choice value="staff"/></Choice>
      <Choice value="records"><Choice value="retention"/><Choice value="content"/></Choice>
      <Choice value="outsourcing"><Choice value="diligence"/><Choice value="contracts"/><Choice value="oversight"/></Choice>
      <Choice value="licensing"><Choice value="authorisation"/><Choice value="registers"/></Choice>
      <Choice value="supervision"><Choice value="powers"/><Choice value="cooperation"/><Choice value="returns"/></Choice>
      <Choice value="enforcement"><Choice value="offences"/><Choice value="penalties"/><Choice value="confiscation"/><Choice value="appeals"/></Choice>
      <Choice value="risk"><Choice value="assessment"/><Choice value="management"/><Choice value="products"/></Choice>
      <Choice value="sector"><Choice value="health"/><Choice value="environment"/><Choice value="employment"/><Choice value="tax"/><Choice value="corporate"/><Choice value="infrastructure"/><Choice value="consumer"/><Choice value="general"/></Choice>
    </Choice>
  </Taxonomy>
</View>
